package dq.measure.accuracy;

import dq.engine.Dialect;
import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import dq.measure.row.DuplicateKeyFilter;
import java.util.List;

/** Finds the keys whose versions are in another order in the target than in the source. */
final class VersionOrder {
    private final ComparedRows rows;
    private final String key;

    /** The columns that tell the versions of a key apart. */
    private final List<String> version;

    private VersionOrder(ComparedRows rows) {
        this.rows = rows;
        key = SqlLists.list(rows.keyNames);
        version = SqlLists.concat(rows.joinNames, rows.valueNames);
    }

    /**
     * Returns one row for each such key: its first version that arrived after a later one. In a stream, that version is
     * in the window, and the later one may be beyond it.
     */
    static String reordered(MeasureContext context, ColumnMapping tables, ComparedRows rows, CandidateRows candidates) {
        VersionOrder order = new VersionOrder(rows);
        String sources = order.side(tables.source.withUnmeasured(), Side.SOURCE);
        String targets = candidates
                .among(order.side(tables.target, Side.TARGET), sources, rows.keyNames)
                .relation();
        DuplicateKeyFilter repeated = new DuplicateKeyFilter(context, rows.keyNames, List.of(sources));
        // A version that recurs is paired only if both sides have all its copies.
        context.carryover.requireLaterRows(tables.target.source(), repeated::any);
        return context.materialize("""
                SELECT sid, tid, 1 AS n FROM (
                  SELECT *, row_number() OVER (PARTITION BY %1$s ORDER BY sent, sid) AS overtaken FROM (
                    SELECT *, min(arrived) OVER (
                      PARTITION BY %1$s ORDER BY sent DESC RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS next_arrived
                    FROM (SELECT s.*, s.%2$s AS sid, t.%2$s AS tid, s.turn AS sent, t.turn AS arrived
                          FROM %3$s s JOIN %4$s t ON %5$s))
                  WHERE next_arrived < arrived AND NOT %6$s)
                WHERE overtaken = 1""".formatted(
                        order.key,
                        Table.ID,
                        order.ranked(repeated.among(sources)),
                        order.ranked(repeated.among(targets)),
                        SqlLists.same(SqlLists.concat(order.version, List.of("nth", "copies"))),
                        Table.MARGIN));
    }

    private String side(Table table, Side side) {
        return rows.versions(
                table,
                side,
                List.of(
                        table.partition() + " AS part",
                        (table.hasTimes() ? "" : Dialect.nullOf("BIGINT") + " AS ") + Table.TIME,
                        (table.isWindow() ? "" : "false AS ") + Table.MARGIN));
    }

    /**
     * Numbers each key's rows in order, by time only if they lie in several partitions. It also counts the copies of each
     * version. If the sides differ in that count, nobody can say which copy is which, so none is paired.
     */
    private String ranked(String side) {
        return """
                (SELECT *, row_number() OVER (PARTITION BY %2$s ORDER BY turn, %5$s) AS nth, count(*) OVER (PARTITION BY %2$s) AS copies
                 FROM (SELECT *, rank() OVER (PARTITION BY %1$s ORDER BY CASE WHEN spread THEN %4$s ELSE %5$s END) AS turn
                       FROM (SELECT *, min(part) OVER (PARTITION BY %1$s) < max(part) OVER (PARTITION BY %1$s) AS spread
                             FROM %3$s)))""".formatted(key, SqlLists.list(version), side, Table.TIME, Table.ID);
    }
}
