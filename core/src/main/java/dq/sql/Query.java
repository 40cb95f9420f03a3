package dq.sql;

import static java.util.Objects.requireNonNull;

import dq.config.ConfigValue;
import dq.engine.Projection;
import dq.sql.parse.References;
import dq.sql.parse.Select;
import dq.sql.parse.SqlParser;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parsed Spark SQL query from a rule. Immutable. */
public final class Query {
    /** The syntax tree, or null if only Spark can parse the query. */
    private final @Nullable Select tree;

    public final References references;
    private final String text;

    private Query(String text, ConfigValue value, Set<String> sources) {
        this.text = text.strip();
        SqlParser.Parsed<Select> parsed = SqlParser.parse(text, value, sources, SqlParser::query);
        tree = parsed.tree();
        references = parsed.references();
    }

    @Nullable
    Select treeIfParsed() {
        return tree;
    }

    Select tree() {
        return requireNonNull(tree);
    }

    /**
     * Parses a query, and records any mistakes in it as problems.
     *
     * @param sources the names of the sources that it may read, besides {@code this}
     */
    public static Optional<Query> read(ConfigValue value, Set<String> sources) {
        return value.as(text -> new Query(text, value, sources));
    }

    /** Returns the query as the rule wrote it. */
    public String text() {
        return text;
    }

    /** Returns the sources that the query reads by name. */
    public Set<String> sources() {
        return references.sources();
    }

    public boolean readsThis() {
        return references.readsThis();
    }

    /** Adds the columns that the query may use to the projections of {@code this} and of the sources it reads. */
    public void select(Projection own, Function<String, Projection> others) {
        if (readsThis()) {
            references.select(own);
        }
        sources().forEach(source -> references.select(others.apply(source)));
    }
}
