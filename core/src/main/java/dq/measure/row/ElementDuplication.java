package dq.measure.row;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.MetricNames;
import dq.engine.BadRowsQuery;
import dq.engine.Column;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
import dq.measure.Elements;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.measure.SummaryText;
import dq.measure.cause.BadRows;
import dq.result.BadRecord;
import dq.result.Metrics;
import dq.result.Position;
import dq.result.Positions;
import dq.result.Summary;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds the records that have an array element whose key an earlier element has, in that record or in another. */
public final class ElementDuplication implements Measure {
    private final List<ColumnRef> columns;

    public ElementDuplication(MeasureKeys keys) {
        columns = keys.elementKey("columns");
        keys.section().refuse("cannot go with [*]", "lookback");
    }

    @Override
    public RowScope rowScope() {
        return RowScope.WHOLE_INPUT;
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting("duplicate", "distinct", "unique", "nonUnique");
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        source.add(columns);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        return new Bound(
                table, Elements.of(table, columns.stream().map(table::column).toList(), context.dialect), by, context);
    }

    private record Bound(Table table, Elements elements, Grouping by, MeasureContext context) implements BoundMeasure {
        /** Returns the elements that have a value, each with its place among those of its key and their number. */
        private String numbered(Grouping grouping) {
            String key = SqlLists.list(SqlLists.concat(
                    grouping.forms(),
                    Grouping.of(elements.columns(), context.dialect).forms()));
            return """
                    (SELECT *, row_number() OVER (PARTITION BY %1$s ORDER BY %2$s) AS nth,
                        count(*) OVER (PARTITION BY %1$s) AS copies, min(%2$s) OVER (PARTITION BY %1$s) AS first
                    FROM %3$s WHERE %4$s)""".formatted(
                            key,
                            Table.ID,
                            elements.relation(),
                            SqlLists.all(elements.columns().stream()
                                    .map(column -> column.sql() + " IS NOT NULL")
                                    .toList()));
        }

        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
            SharedScan records = context.scan(table, grouping);
            int total = records.count();
            SharedScan keys = new SharedScan(context.engine, numbered(grouping), grouping);
            int bad = keys.add("count(DISTINCT CASE WHEN nth > 1 THEN %s END)".formatted(Table.ID));
            int distinct = keys.countIf("nth = 1");
            int unique = keys.countIf("copies = 1");
            return () -> records.read((group, row) -> new Metrics()
                    .put("total", row.count(total))
                    .put("bad", keys.count(group, bad))
                    .put("distinct", keys.count(group, distinct))
                    .put("unique", keys.count(group, unique))
                    .put("nonUnique", keys.count(group, distinct) - keys.count(group, unique))
                    .put("duplicate", keys.count(group, bad)));
        }

        @Override
        public Summary summary(Metrics metrics) {
            long bad = metrics.count("bad");
            return bad == 0
                    ? Summary.of("no duplicates")
                    : new Summary(
                            Words.count(bad, "duplicate"),
                            List.of("of " + Words.count(metrics.count("nonUnique"), "key")));
        }

        @Override
        public BadRows.Fault fault(String reason) {
            return Duplication.duplicates(reason);
        }

        @Override
        public void badRecords(Selector pick, Consumer<BadRecord> records) {
            List<Column> shown = elements.columns();
            String values = SqlLists.list(shown.stream().map(Column::sql).toList());
            String sql = """
                    SELECT %1$s, %2$s, first, %3$s
                    FROM (SELECT *, row_number() OVER (PARTITION BY %1$s ORDER BY %3$s) AS place FROM %4$s WHERE nth > 1 AND %5$s)
                    WHERE place = 1 ORDER BY 1%6$s""".formatted(
                            Table.ID,
                            Table.RECORD,
                            values,
                            numbered(pick.group() == null ? Grouping.NONE : by),
                            pick.filter(by, context.dialect),
                            pick.limit());
            List<String> names = shown.stream().map(Column::name).toList();
            Positions positions = table.positions();
            new BadRowsQuery(sql, row -> {
                        Position position = positions.of(row.count(0));
                        String repeats = row.count(0) == row.count(2)
                                ? "  repeats within the record"
                                : "  repeats " + positions.of(row.count(2));
                        List<BadRecord.Cell> cells = SummaryText.cells(shown, row, 3);
                        return BadRecord.of(
                                "duplicate",
                                names,
                                BadRecord.Located.of(position, row.text(1)),
                                cells,
                                position + "  " + SummaryText.values(cells) + repeats);
                    })
                    .copy(context.engine, records);
        }
    }
}
