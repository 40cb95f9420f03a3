package dq.measure.accuracy;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.MetricNames;
import dq.engine.BadRowsQuery;
import dq.engine.Column;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Comparison;
import dq.measure.Elements;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.measure.SummaryText;
import dq.result.BadRecord;
import dq.result.Metrics;
import dq.result.Position;
import dq.result.Positions;
import dq.result.Summary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Checks a foreign key by finding the rows whose key does not occur in the target. */
public final class Reference implements Measure {
    public static final List<Key> KEYS = List.of(
            MeasureKeys.TARGET,
            Key.texts("key", "The columns of the foreign key.").mandatory(),
            MeasureKeys.RENAME);

    private final String target;
    private final List<ColumnRef> key;
    private final Map<ColumnRef, ColumnRef> renames;

    public Reference(MeasureKeys keys) {
        target = keys.target();
        keys.section().require("key");
        key = keys.elementKey("key");
        renames = keys.renames();
    }

    @Override
    public RowScope rowScope() {
        return RowScope.RECORD;
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting("orphans", "nullKeys");
    }

    @Override
    public Optional<Comparison> comparison() {
        return Optional.of(new Comparison(target, renames, column -> Comparison.reaches(key, column)));
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        ColumnMapping.select(source, others.apply(target), key, renames);
        others.apply(target).add(Projection.Extra.COUNTERPARTS);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        ColumnMapping columnMapping =
                new ColumnMapping(table, context.table(target).withCounterparts(), renames);
        List<Column> named = key.stream().map(table::column).toList();
        Elements elements = Elements.of(table, named, context.dialect);
        List<ColumnMapping.Pair> pairs = IntStream.range(0, key.size())
                .mapToObj(i ->
                        columnMapping.pair(elements.columns().get(i), key.get(i).location()))
                .toList();

        List<Column> columns = pairs.stream().map(ColumnMapping.Pair::source).toList();
        String nullKey = SqlLists.any(
                columns.stream().map(column -> column.sql() + " IS NULL").toList());
        String orphans = "(SELECT * FROM (SELECT *%s FROM %s WHERE NOT %s) s ANTI JOIN %s t ON %s)"
                .formatted(
                        SqlLists.more(ColumnMapping.forms(pairs, ColumnMapping.Pair::source, "k", context.dialect)),
                        elements.relation(),
                        nullKey,
                        ColumnMapping.side(
                                columnMapping.target,
                                ColumnMapping.forms(pairs, ColumnMapping.Pair::target, "k", context.dialect)),
                        SqlLists.same(SqlLists.names("k", pairs.size())));
        if (named.stream().noneMatch(Column::everyElement)) {
            return new Bound(table, by, context, target, columns, nullKey, orphans);
        }
        // A record is one orphan however many of its elements are, and it has no key if none of them has one.
        return new Bound(
                table,
                by,
                context,
                target,
                columns,
                SqlLists.any(named.stream()
                        .map(column -> column.everyElement()
                                ? "NOT coalesce(%s, false)"
                                        .formatted(context.dialect.anyElement(
                                                column.sql(), element -> element + " <> " + Table.NO_ARRAY))
                                : column.sql() + " IS NULL")
                        .toList()),
                "(SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s) AS nth FROM %s) WHERE nth = 1)"
                        .formatted(
                                Table.ID,
                                SqlLists.list(columns.stream().map(Column::sql).toList()),
                                orphans));
    }

    private record Bound(
            Table table,
            Grouping by,
            MeasureContext context,
            String target,
            List<Column> key,
            String nullKey,
            String orphans)
            implements BoundMeasure {
        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
            SharedScan scan = context.scan(table, grouping);
            int total = scan.count();
            int nullKeys = scan.countIf(nullKey);
            SharedScan found = new SharedScan(context.engine, orphans, grouping);
            int bad = found.count();
            return () -> {
                context.carryover.requireLaterRows(
                        target, () -> found.rows().values().stream().anyMatch(row -> row.count(bad) > 0));
                return scan.read((group, row) -> new Metrics()
                        .put("total", row.count(total))
                        .put("bad", found.count(group, bad))
                        .put("orphans", found.count(group, bad))
                        .put("nullKeys", row.count(nullKeys)));
            };
        }

        @Override
        public Summary summary(Metrics metrics) {
            long bad = metrics.count("bad");
            long skipped = metrics.count("nullKeys");
            return new Summary(
                    bad == 0 ? "no orphans" : Words.count(bad, "orphan"),
                    skipped == 0 ? List.of() : List.of(Words.count(skipped, "row") + " without a key"));
        }

        @Override
        public void badRecords(Selector pick, Consumer<BadRecord> records) {
            String sql = "SELECT %s, %s%s FROM %s WHERE %s ORDER BY 1%s"
                    .formatted(
                            Table.ID,
                            Table.RECORD,
                            SqlLists.more(key.stream().map(Column::sql).toList()),
                            orphans,
                            pick.filter(by, context.dialect),
                            pick.limit());
            List<String> names = key.stream().map(Column::name).toList();
            List<Column> shown = key;
            String complaint = "  is not in " + target;
            Positions positions = table.positions();
            new BadRowsQuery(sql, row -> {
                        Position position = positions.of(row.count(0));
                        List<BadRecord.Cell> cells = SummaryText.cells(shown, row, 2);
                        return BadRecord.of(
                                "orphan",
                                names,
                                BadRecord.Located.of(position, row.text(1)),
                                cells,
                                position + "  " + SummaryText.values(cells) + complaint);
                    })
                    .copy(context.engine, records);
        }
    }
}
