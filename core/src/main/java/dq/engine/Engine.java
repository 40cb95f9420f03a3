package dq.engine;

import java.util.function.Consumer;

/** Runs the SQL of measures. Calls block, and fail with a {@link dq.RunException}. */
public interface Engine extends AutoCloseable {
    Dialect dialect();

    /** Runs a query and passes each row to the consumer as it arrives, so the result need not fit in memory. */
    void query(String sql, Consumer<Row> rows);

    /** Stores a query's result and returns the name under which later queries read it. */
    String materialize(String sql);

    /** Frees what {@link #materialize} made. */
    void drop(String relation);

    default long count(String relation) {
        long[] count = new long[1];
        query("SELECT count(*) FROM " + relation, row -> count[0] = row.count(0));
        return count[0];
    }

    /** Tells the engine how many rows the coming tables have. This hint never changes a result. */
    default void expectRows(long rows) {}

    /** Returns about how many narrow rows a join can hold without spilling. This hint never changes a result. */
    default long rowsPerJoin() {
        return Long.MAX_VALUE;
    }

    @Override
    void close();

    /** Keeps the texts in queries, which may be values from the data, out of the log. */
    default void hideLiterals() {}
}
