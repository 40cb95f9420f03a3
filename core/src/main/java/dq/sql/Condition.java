package dq.sql;

import static java.util.Objects.requireNonNull;

import dq.config.ConfigValue;
import dq.config.Location;
import dq.engine.Column;
import dq.engine.Projection;
import dq.engine.Table;
import dq.engine.duckdb.DuckDb;
import dq.sql.analyze.TranslationContext;
import dq.sql.analyze.TypeInference;
import dq.sql.function.JavaUdf;
import dq.sql.parse.Expr;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.References;
import dq.sql.parse.SqlParser;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A parsed Spark SQL condition from a rule. Immutable. */
public final class Condition {
    /** The syntax tree, or null if only Spark can parse the condition. */
    private final @Nullable Expr tree;

    public final References references;
    private final String text;

    private Condition(String text, ConfigValue value, Set<String> sources) {
        this.text = text.strip();
        SqlParser.Parsed<Expr> parsed = SqlParser.parse(text, value, sources, SqlParser::expression);
        tree = parsed.tree();
        references = parsed.references();
    }

    /** Returns a condition that every row meets, with the location of the given value. */
    public static Condition always(ConfigValue place) {
        return new Condition("true", place, Set.of());
    }

    @Nullable
    Expr treeIfParsed() {
        return tree;
    }

    Expr tree() {
        return requireNonNull(tree);
    }

    private Condition(Condition whole, Expr part) {
        text = whole.text;
        references = whole.references;
        tree = part;
    }

    /** Returns a condition that this one implies and that uses only the given columns. It has no text of its own. */
    public Optional<Condition> impliedFor(String source, List<String> columns) {
        return Optional.ofNullable(tree)
                .flatMap(whole -> implied(
                        whole,
                        name -> name.parts().size() <= 2
                                && columns.stream().anyMatch(name.label()::equalsIgnoreCase)
                                && (name.parts().size() == 1
                                        || name.parts().get(0).equalsIgnoreCase(source))))
                .map(part -> new Condition(this, part));
    }

    private static Optional<Expr> implied(Expr test, Predicate<Expr.Name> known) {
        if (test instanceof Expr.Call call && call.name().matches("and|or")) {
            List<Expr> parts = call.children().stream()
                    .flatMap(child -> implied(child, known).stream())
                    .toList();
            return parts.size() == call.children().size()
                    ? Optional.of(new Expr.Call(call.name(), parts))
                    : parts.stream().findFirst().filter(part -> call.name().equals("and"));
        }
        return Optional.of(test)
                .filter(whole -> !whole.has(part -> part instanceof Expr.Subquery
                        || part instanceof Expr.Star
                        || (part instanceof Expr.Name name && !known.test(name))));
    }

    /**
     * Parses a condition, and records any mistakes in it as problems.
     *
     * @param sources the names of the sources that its subqueries may read
     */
    public static Optional<Condition> read(ConfigValue value, Set<String> sources) {
        return value.as(text -> new Condition(text, value, sources));
    }

    /** Parses the condition with a test such as {@code IS NOT FALSE} applied to it. Use {@link #read} first for errors. */
    public static Optional<Condition> readTested(ConfigValue value, String test, Set<String> sources) {
        return value.as(text -> new Condition("(" + text.strip() + "\n) " + test, value, sources));
    }

    /** Returns the condition in a form for a database. A part that cannot be translated is left to the engine to report. */
    public ColumnFilter asFilter(String source, DuckDb database, Instant now) {
        database.define(JavaUdf.FUNCTION, JavaUdf::dispatch);
        Function<String, Table> noTables = name -> {
            throw new IllegalStateException("a constant reads no table");
        };
        TranslationContext translation = new TranslationContext(
                references,
                null,
                noTables,
                new TypeInference(database, new InferredTypes(Map.of()), warning -> {}),
                now,
                warning -> {});
        try {
            return tree == null
                    ? new ColumnFilter.Other(text)
                    : new ColumnFilters(source, database, translation).of(tree, false);
        } catch (InvalidSqlException e) {
            return new ColumnFilter.Other(text);
        }
    }

    /** Returns the condition as the rule wrote it. */
    public String text() {
        return text;
    }

    public Location location() {
        return references.location;
    }

    /** Adds the columns that the condition may use to the projections of its own rows and of the sources it reads. */
    public void select(Projection own, Function<String, Projection> others) {
        references.select(own);
        references.sources().forEach(source -> references.select(others.apply(source)));
    }

    /** Returns the table's columns that the condition names, to show beside a bad row. */
    public List<Column> columns(Table table) {
        return references.columns(table);
    }
}
