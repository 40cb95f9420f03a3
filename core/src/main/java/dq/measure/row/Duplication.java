package dq.measure.row;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.Location;
import dq.config.MetricNames;
import dq.engine.BadRowsQuery;
import dq.engine.Column;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BoundMeasure;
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
import dq.value.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the rows that repeat an earlier row's key. With {@code by}, each group is also measured on its own. */
public final class Duplication implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.texts("columns", "The columns that must not repeat. Default: the whole row."),
            MeasureKeys.PRIMARY_KEY,
            Key.duration("lookback", "In a stream, how far to reach into earlier windows."));

    private final List<ColumnRef> columns;
    private final List<ColumnRef> groups;
    private final Location location;
    private final Duration lookback;

    public Duplication(MeasureKeys keys) {
        columns = keys.rowKey("columns");
        location = keys.section().location();
        groups = keys.section().columns("by");
        lookback = keys.section()
                .get("lookback")
                .flatMap(value -> value.as(Durations::parse))
                .orElse(Duration.ZERO);
    }

    @Override
    public RowScope rowScope() {
        return RowScope.WHOLE_INPUT;
    }

    @Override
    public MetricNames metricNames() {
        return MetricNames.counting("duplicate", "distinct", "unique", "nonUnique", "nullKeys");
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        source.addOrAll(columns);
        source.addLookback(lookback);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        List<Column> key = table.columnsOrAll(columns);
        Table wide = lookback.isZero() || table.rows() == 0 ? table : table.withEarlier(lookback);
        if (wide.marginRows() == 0) {
            return new Bound(table, key, by, context);
        }
        // The lookback rows may have other fields, so resolve the columns again in the table that includes them.
        return new Bound(
                wide,
                key.stream()
                        .map(column -> wide.column(new ColumnRef(column.name(), location)))
                        .toList(),
                Grouping.of(groups.stream().map(wide::column).toList(), context.dialect),
                context);
    }

    /** Of two copies at random places, the later is the duplicate. That alone makes them four times as common late. */
    static BadRows.Fault duplicates(String reason) {
        return BadRows.Fault.ofAll(reason, Set.of()).withLift(10);
    }

    private static final class Bound implements BoundMeasure {
        private final Table table;
        private final List<Column> key;
        private final Grouping by;
        private final MeasureContext context;
        private final List<String> forms;
        private final List<String> groupKey;
        private final String noKey;
        private @Nullable DuplicateKeyFilter duplicateKeyFilter;

        Bound(Table table, List<Column> key, Grouping by, MeasureContext context) {
            this.table = table;
            this.key = key;
            this.by = by;
            this.context = context;
            forms = key.isEmpty()
                    ? List.of(Table.NOTHING)
                    : Grouping.of(key, context.dialect).forms();
            groupKey = SqlLists.groupKey(forms, context.dialect);
            noKey = SqlLists.all(
                    key.stream().map(column -> column.sql() + " IS NULL").toList());
        }

        private String keyed() {
            return "(SELECT * FROM %s WHERE NOT %s)".formatted(table.relation(), noKey);
        }

        private DuplicateKeyFilter duplicateKeyFilter() {
            if (duplicateKeyFilter == null) {
                duplicateKeyFilter = DuplicateKeyFilter.in(context, table, forms);
            }
            return duplicateKeyFilter;
        }

        /** Returns a SQL condition that selects the measured rows and excludes the lookback rows. */
        private String own() {
            return table.marginRows() == 0 ? "true" : "NOT " + Table.MARGIN;
        }

        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping asked) {
            Grouping grouping = asked.isWhole() ? asked : by;
            SharedScan scan = table.marginRows() == 0
                    ? context.scan(table, grouping)
                    : new SharedScan(
                            context.engine, "(SELECT * FROM %s WHERE %s)".formatted(table.relation(), own()), grouping);
            int total = scan.count();
            int nullKeys = scan.countIf(noKey);
            return () -> {
                List<String> columns = SqlLists.concat(grouping.names(), SqlLists.names("k", groupKey.size()));
                String repeated = """
      (SELECT count(*) AS n, %1$s AS here%2$s FROM (SELECT %3$s AS own, %4$s FROM %5$s)
       GROUP BY %6$s HAVING count(*) > 1 AND %1$s > 0)""".formatted(
                                SqlLists.countIf("own"),
                                SqlLists.more(grouping.names()),
                                own(),
                                SqlLists.list(SqlLists.concat(
                                        SqlLists.aliased(grouping.forms(), "g"), SqlLists.aliased(groupKey, "k"))),
                                duplicateKeyFilter().among(keyed()),
                                SqlLists.list(columns));
                SharedScan keys =
                        new SharedScan(context.engine, repeated, new Grouping(grouping.names(), grouping.names()));
                List<Integer> tallies = List.of(keys.count(), keys.add("sum(here)"), keys.countIf("here = n"));
                return scan.read((group, row) -> metrics(
                        row.count(total),
                        row.count(nullKeys),
                        tallies.stream()
                                .mapToLong(tally -> duplicateKeyFilter().any() ? keys.count(group, tally) : 0)
                                .toArray()));
            };
        }

        /**
         * Builds the metrics. The array holds three counts: the keys that repeat, the measured rows that have those
         * keys, and how many of those keys first occur in the measured rows and not in the lookback.
         */
        private static Metrics metrics(long total, long nullKeys, long[] repeated) {
            long unique = total - nullKeys - repeated[1];
            long duplicate = repeated[1] - repeated[2];
            return new Metrics()
                    .put("total", total)
                    .put("bad", duplicate)
                    .put("distinct", unique + repeated[0])
                    .put("unique", unique)
                    .put("nonUnique", repeated[0])
                    .put("duplicate", duplicate)
                    .put("nullKeys", nullKeys);
        }

        @Override
        public Summary summary(Metrics metrics) {
            long bad = metrics.count("bad");
            List<String> details = new ArrayList<>();
            if (bad > 0) {
                details.add("of " + Words.count(metrics.count("nonUnique"), "key"));
            }
            if (metrics.count("nullKeys") > 0) {
                details.add(Words.count(metrics.count("nullKeys"), "row") + " without a key");
            }
            return new Summary(bad == 0 ? "no duplicates" : Words.count(bad, "duplicate"), details);
        }

        @Override
        public BadRows.Fault fault(String reason) {
            return duplicates(reason);
        }

        @Override
        public void badRecords(Selector pick, Consumer<BadRecord> records) {
            String sql = """
                    SELECT %1$s, %2$s, first%3$s
                    FROM (SELECT *, first_value(%1$s) OVER (PARTITION BY %4$s ORDER BY %8$s) AS first
                          FROM %5$s WHERE %6$s)
                    WHERE %1$s <> first AND %9$s ORDER BY 1%7$s""".formatted(
                            Table.ID,
                            Table.RECORD,
                            SqlLists.more(key.stream().map(Column::sql).toList()),
                            SqlLists.list(groupKey),
                            duplicateKeyFilter().among(keyed()),
                            pick.filter(by, context.dialect),
                            pick.limit(),
                            (table.isWindow() ? Table.TIME + ", " : "") + Table.ID,
                            own());
            List<String> names = key.stream().map(Column::name).toList();
            List<Column> shown = key;
            Positions positions = table.positions();
            new BadRowsQuery(sql, row -> {
                        Position position = positions.of(row.count(0));
                        List<BadRecord.Cell> cells = SummaryText.cells(shown, row, 3);
                        return BadRecord.of(
                                "duplicate",
                                names,
                                BadRecord.Located.of(position, row.text(1)),
                                cells,
                                position + "  " + SummaryText.values(cells) + "  repeats "
                                        + positions.of(row.count(2)));
                    })
                    .copy(context.engine, records);
        }
    }
}
