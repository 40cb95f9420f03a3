package dq.sql;

import dq.engine.Projection;
import dq.engine.Table;
import dq.result.Metrics;
import dq.sql.parse.Names;
import java.util.List;
import java.util.function.Function;

/**
 * Applies a rule's SQL to tables, and hides how engines differ in doing so. It takes and returns tables, so an engine
 * that understands Spark SQL can run the rule's own text. An instance serves one batch or window, on one thread.
 *
 * <p>A parameter named {@code sources} gives the tables that the SQL reads by name. Calls may run queries. They throw
 * {@link dq.UsageException}, with the rule's line, for SQL that does not fit the tables.
 */
public interface Translator extends AutoCloseable {
    /** A column that says whether a condition is true of the row. It is never null. */
    String HOLDS = "_holds";

    /** Two queries, for the ids of the source rows and of the target rows that have no match on the other side. */
    record Unmatched(String sources, String targets) {}

    /** A query's result. It has the names of the columns even if there are no rows. */
    record Answer(List<String> columns, List<Metrics> rows) {}

    /** Returns the rows for which the condition is true. */
    Table filter(Table table, Condition condition, Function<String, Table> sources);

    /** Returns the same rows with an added {@link #HOLDS} column. */
    Table flag(Table table, Condition condition, Function<String, Table> sources);

    /** Runs the steps in order and returns the last result. Each step reads the previous result as {@code this}. */
    Table prepare(Table table, List<Query> steps, Projection projection);

    /** Joins the tables on the condition, and returns queries for the rows without a match. */
    Unmatched unmatched(Table source, Table target, Condition condition, Function<String, Table> sources);

    /**
     * Returns the names by which SQL can refer to one side of {@link #unmatched}: the name of its source, and its role
     * unless the other source has that name. If both sides are the same source, only the role is returned.
     */
    static List<String> sideNames(Table side, String role, Table other) {
        if (side.source().equals(other.source())) {
            return List.of(role);
        }
        return Names.same(other.source(), role) ? List.of(side.source()) : List.of(side.source(), role);
    }

    /** Returns a query's result with {@link #HOLDS} for the condition. It has at least the selected columns. */
    Table flag(Table own, Query query, Condition condition, Projection projection, Function<String, Table> sources);

    /** Runs a query and returns at most {@code most} rows. */
    Answer answer(Table own, Query query, int most, Function<String, Table> sources);

    /** Frees the tables that this translator created. */
    @Override
    void close();
}
