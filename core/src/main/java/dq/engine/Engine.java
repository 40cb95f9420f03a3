package dq.engine;

import java.util.function.Consumer;

/** Runs the SQL of measures. Calls block, and fail with a {@link dq.RunException}. */
public interface Engine extends AutoCloseable {
    Dialect dialect();

    /** Hands over each row as it comes, so that the answer need not fit in memory. */
    void query(String sql, Consumer<Row> rows);

    /** Computes a query's answer once and returns the name under which later queries read it. */
    String materialize(String sql);

    /** Frees what {@link #materialize} made. */
    void drop(String relation);

    default long count(String relation) {
        long[] count = new long[1];
        query("SELECT count(*) FROM " + relation, row -> count[0] = row.count(0));
        return count[0];
    }

    /** Says how large the coming tables are. It changes no answer. */
    default void expectRows(long rows) {}

    /** About how many rows of a few columns a join can hold without spilling. It changes no answer. */
    default long rowsPerJoin() {
        return Long.MAX_VALUE;
    }

    @Override
    void close();
}
