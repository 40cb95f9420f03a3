package dq.measure;

import dq.Words;
import dq.engine.BadRows;
import dq.engine.Column;
import dq.engine.Selection;
import dq.engine.Table;
import dq.result.BadRecord;
import dq.result.Metrics;
import dq.result.Position;
import dq.result.Positions;
import dq.result.Summary;
import dq.rule.ColumnRef;
import dq.rule.MetricNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Checks a foreign key: finds the rows whose key no row of the target has. */
final class Reference implements Measure {
    private final String target;
    private final List<ColumnRef> key;
    private final Map<ColumnRef, ColumnRef> renames;

    Reference(MeasureKeys keys) {
        target = keys.target();
        keys.section().require("key");
        key = keys.singleColumns("key");
        renames = keys.renames();
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting("orphans", "nullKeys");
    }

    @Override
    public Optional<String> mirror() {
        return Optional.of(target).filter(name -> renames.isEmpty());
    }

    @Override
    public void select(Selection source, Function<String, Selection> others) {
        Counterparts.select(source, others.apply(target), key, renames);
        others.apply(target).add(Selection.Extra.COUNTERPARTS);
    }

    @Override
    public Reading bind(Table table, Grouping by, Batch batch) {
        Counterparts counterparts = new Counterparts(table, batch.table(target).withCounterparts(), renames);
        List<Counterparts.Pair> pairs = key.stream().map(counterparts::pair).toList();

        List<Column> columns = pairs.stream().map(Counterparts.Pair::source).toList();
        String nullKey = Sql.any(
                columns.stream().map(column -> column.sql() + " IS NULL").toList());
        String orphans = "(SELECT * FROM (SELECT *%s FROM %s WHERE NOT %s) s ANTI JOIN %s t ON %s)"
                .formatted(
                        Sql.more(Counterparts.forms(pairs, Counterparts.Pair::source, "k", batch.dialect)),
                        table.relation(),
                        nullKey,
                        Counterparts.side(
                                counterparts.target,
                                Counterparts.forms(pairs, Counterparts.Pair::target, "k", batch.dialect)),
                        Sql.same(Sql.names("k", pairs.size())));
        return new Bound(table, by, batch, target, columns, nullKey, orphans);
    }

    private record Bound(
            Table table, Grouping by, Batch batch, String target, List<Column> key, String nullKey, String orphans)
            implements Reading {
        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
            Scan scan = batch.scan(table, grouping);
            int total = scan.count();
            int nullKeys = scan.countIf(nullKey);
            Scan found = new Scan(batch.engine, orphans, grouping);
            int bad = found.count();
            return () -> scan.read((group, row) -> new Metrics()
                    .put("total", row.count(total))
                    .put("bad", found.count(group, bad))
                    .put("orphans", found.count(group, bad))
                    .put("nullKeys", row.count(nullKeys)));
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
        public void badRecords(Pick pick, Consumer<BadRecord> records) {
            String sql = "SELECT %s, %s%s FROM %s WHERE %s ORDER BY 1%s"
                    .formatted(
                            Table.ID,
                            Table.RECORD,
                            Sql.more(key.stream().map(Column::sql).toList()),
                            orphans,
                            pick.filter(by, batch.dialect),
                            pick.limit());
            List<String> names = key.stream().map(Column::name).toList();
            List<Column> shown = key;
            String complaint = "  is not in " + target;
            Positions positions = table.positions();
            new BadRows(sql, row -> {
                        Position position = positions.of(row.count(0));
                        String description = position + "  " + Phrases.values(shown, row, 2) + complaint;
                        return new BadRecord(
                                "orphan", names, new BadRecord.Located(position, row.text(1)), null, description);
                    })
                    .copy(batch.engine, records);
        }
    }
}
