package dq.sql;

import dq.engine.Projection;
import dq.engine.Table;
import dq.result.Metrics;
import dq.sql.parse.Names;
import java.util.List;
import java.util.function.Function;

/**
 * Applies a rule's SQL to tables: all that differs between engines in that. It takes tables and gives tables, so an
 * engine that speaks Spark SQL can run the rule's own text. For one batch or window, and one thread.
 *
 * <p>A parameter named {@code sources} gives the tables that the SQL reads by name. Calls may run queries. They throw
 * {@link dq.UsageException}, with the rule's line, for SQL that does not fit the tables.
 */
public interface Translator extends AutoCloseable {
    /** A column that says whether a condition is true of the row. It is never null. */
    String HOLDS = "_holds";

    /** The ids of the rows that have no partner on the other side, each as a query. */
    record Unmatched(String sources, String targets) {}

    /** A query's answer, with the names of its columns even if it has no row. */
    record Answer(List<String> columns, List<Metrics> rows) {}

    /** The rows of which the condition is true. */
    Table filter(Table table, Condition condition, Function<String, Table> sources);

    /** The same rows, with {@link #HOLDS}. */
    Table flag(Table table, Condition condition, Function<String, Table> sources);

    /** The answer of the last step. Each reads the one before it as {@code this}. */
    Table prepare(Table table, List<Query> steps, Projection projection);

    /** Pairs the rows that meet the condition together. */
    Unmatched unmatched(Table source, Table target, Condition condition, Function<String, Table> sources);

    /** A side of {@link #unmatched} goes by its source's name, and by its role unless the other source is called so. */
    static List<String> sideNames(Table side, String role, Table other) {
        if (side.source().equals(other.source())) {
            return List.of(role);
        }
        return Names.same(other.source(), role) ? List.of(side.source()) : List.of(side.source(), role);
    }

    /** A query's answer as a table, with {@link #HOLDS} for the condition. It has at least the selected columns. */
    Table flag(Table own, Query query, Condition condition, Projection projection, Function<String, Table> sources);

    /** Runs a query, and gives at most that many rows. */
    Answer answer(Table own, Query query, int most, Function<String, Table> sources);

    /** Frees the tables that it made. */
    @Override
    void close();
}
