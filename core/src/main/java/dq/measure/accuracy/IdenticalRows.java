package dq.measure.accuracy;

import dq.engine.Column;
import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.SqlLists;
import dq.measure.accuracy.ColumnMapping.Pair;
import dq.sql.TableView;
import dq.value.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Sets aside the rows that have the same texts on both sides, by joining their hashes alone. Most rows of a healthy
 * pipeline are like that, so only a few are left to be compared column by column.
 */
final class IdenticalRows {
    /** Up to this many other rows are copied, so that listing the bad ones does not scan both tables again. */
    private static final long MAX_COPIED = 100_000;

    private IdenticalRows() {}

    /** The rows of each side that have no identical row on the other side. */
    record Rest(Table source, Table target) {}

    /** Returns the other rows, unless the hashes do not cover the columns or too many rows are left. */
    static Optional<Rest> rest(MeasureContext context, ColumnMapping tables, List<Pair> pairs) {
        Set<String> hashed = tables.source.hashed();
        if (!hashed.equals(tables.target.hashed()) || !pairs.stream().allMatch(pair -> isCovered(pair, hashed))) {
            return Optional.empty();
        }
        String others = context.materialize("""
                SELECT s.%1$s AS sid, t.%1$s AS tid FROM %2$s s FULL JOIN %3$s t USING (%4$s)
                WHERE s.%1$s IS NULL OR t.%1$s IS NULL""".formatted(
                        Table.ID, tables.source.relation(), tables.target.relation(), SqlLists.list(Table.HASHES)));
        long left = context.engine.count(others);
        BiFunction<Table, String, Table> rest = (table, id) -> {
            String rows = ComparedRows.among(table.relation(), others, id);
            return TableView.ofAll(
                    table,
                    left <= MAX_COPIED ? context.materialize("SELECT * FROM " + rows) : rows,
                    UnaryOperator.identity());
        };
        return left > tables.source.rows()
                ? Optional.empty()
                : Optional.of(new Rest(rest.apply(tables.source, "sid"), rest.apply(tables.target, "tid")));
    }

    /** Returns whether rows with equal hashes are certain to agree in this pair of columns. */
    private static boolean isCovered(Pair pair, Set<String> hashed) {
        Column source = pair.source();
        Column target = pair.target();
        return Stream.of(source, target)
                        .allMatch(column -> column.present() && column.path().equals(column.root()))
                && hashed.contains(source.path())
                && source.path().equals(target.path())
                && Objects.equals(source.type(), target.type())
                // The hash is of an object without its null members, which count in a comparison as JSON.
                && source.type() != ColumnType.Simple.JSON
                && pair.normalization().codes().isEmpty();
    }
}
