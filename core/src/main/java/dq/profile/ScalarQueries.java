package dq.profile;

import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Row;
import dq.engine.Table;
import java.util.ArrayList;
import java.util.List;

/** Runs queries that return a single row. */
final class ScalarQueries {
    private ScalarQueries() {}

    static Row one(Engine engine, String sql) {
        List<Row> rows = new ArrayList<>();
        engine.query(sql, rows::add);
        return rows.get(0);
    }

    /** Returns whether any non-null value of the column meets the condition. */
    static boolean any(Engine engine, Table table, Column column, String condition) {
        return engine.count("(SELECT 1 FROM %s WHERE %s IS NOT NULL AND (%s) LIMIT 1)"
                        .formatted(table.relation(), column.sql(), condition))
                > 0;
    }
}
