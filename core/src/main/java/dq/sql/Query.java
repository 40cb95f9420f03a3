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

/** A rule's query in Spark SQL, parsed. Immutable. */
public final class Query {
    /** Null if only Spark can read it. */
    private final @Nullable Select tree;

    public final References references;
    private final String text;

    private Query(String text, ConfigValue value, Set<String> sources) {
        this.text = text.strip();
        SqlParser.Parsed<Select> parsed = SqlParser.parse(text, value, sources, SqlParser::query);
        tree = parsed.tree();
        references = parsed.references();
    }

    Select tree() {
        return requireNonNull(tree);
    }

    /**
     * Reads one, recording its mistakes.
     *
     * @param sources those that it may read, besides {@code this}
     */
    public static Optional<Query> read(ConfigValue value, Set<String> sources) {
        return value.as(text -> new Query(text, value, sources));
    }

    /** As the rule wrote it. */
    public String text() {
        return text;
    }

    /** The sources that it reads by their names. */
    public Set<String> sources() {
        return references.sources();
    }

    public boolean readsThis() {
        return references.readsThis();
    }

    /** Asks for the columns that it may mean, of {@code this} and of the sources that it reads. */
    public void select(Projection own, Function<String, Projection> others) {
        if (readsThis()) {
            references.select(own);
        }
        sources().forEach(source -> references.select(others.apply(source)));
    }
}
