package dq.measure.profile;

import static java.util.Objects.requireNonNull;

import dq.Spelling;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.MetricNames;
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
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Summary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/** Describes each column: its type, nulls, lengths, commonest values and statistics. */
public final class Profiling implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.texts("columns", "The columns to describe. Default: all."),
            Key.flag("exact", "Whether quantiles are exact at any size."));

    /** Above this many rows quantiles are estimated, unless the rule says {@code exact}. */
    private static final long MAX_ROWS_EXACT = 1_000_000;

    private static final List<String> NUMERIC_METRICS = List.of(
            "nulls",
            "distinct",
            "minLength",
            "maxLength",
            "avgLength",
            "numbers",
            "min",
            "max",
            "sum",
            "mean",
            "stddev",
            "variance",
            "kurtosis",
            "p50",
            "p95",
            "p99");

    private final List<ColumnRef> columns;
    private final boolean exact;

    public Profiling(MeasureKeys keys) {
        columns = keys.section().columns("columns");
        exact = keys.section().flag("exact");
    }

    @Override
    public MetricNames metricNames() {
        List<String> names = SqlLists.concat(
                List.of("total"),
                NUMERIC_METRICS.stream().map(name -> "columns.NAME." + name).toList());
        return MetricNames.of(names.toArray(String[]::new)).over(columns);
    }

    @Override
    public boolean describesOnly() {
        return true;
    }

    @Override
    public boolean countsDeletes() {
        return true;
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        source.addOrAll(columns);
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        Moments.Quantiles quantiles =
                exact || table.rows() <= MAX_ROWS_EXACT ? Moments.Quantiles.EXACT : Moments.Quantiles.ESTIMATED;
        List<Column> named = table.columnsOrAll(columns);
        return new Bound(table, named, NestedFields.planned(context, table, by, named), quantiles, context);
    }

    private record Bound(
            Table table, List<Column> columns, NestedFields fields, Moments.Quantiles quantiles, MeasureContext context)
            implements BoundMeasure {
        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
            SharedScan scan = context.scan(table, grouping);
            int total = scan.count();
            Map<Column, ColumnProfile> profiles = new HashMap<>();
            boolean wide = columns.size() > StackedColumns.FEW && table.rows() > 0;
            columns.stream()
                    .filter(column -> !wide && !column.everyElement())
                    .forEach(column -> profiles.put(
                            column,
                            new ColumnProfile(
                                    column,
                                    scan,
                                    context.dialect.on(column),
                                    grouping.isWhole() && table.knownUnique(column.comparable(context.dialect)))));
            return () -> {
                Map<Group, Metrics> metrics = scan.read((group, row) ->
                        new Metrics().put("total", row.count(total)).put("columns", new Metrics()));
                Map<NestedFields.Field, Map<Group, Metrics>> described =
                        wide ? describeStacked(grouping, metrics.size()) : describeEach(grouping, scan, profiles);
                for (NestedFields.Field field : fields.all()) {
                    Map<Group, Metrics> column = described.getOrDefault(field, Map.of());
                    if (field.shape() != NestedFields.Shape.SCALAR
                            && field.column().type() == null) {
                        column.values()
                                .forEach(own -> own.put(
                                        "type",
                                        Metric.of(Spelling.fold(field.shape().name()))));
                    }
                    metrics.forEach((group, own) -> own.nested("columns")
                            .put(
                                    field.column().name(),
                                    column.containsKey(group) ? requireNonNull(column.get(group)) : withoutElements()));
                }
                return metrics;
            };
        }

        /** Describes each field by queries of its own. The profiles that are given have been planned in the table's scan. */
        private Map<NestedFields.Field, Map<Group, Metrics>> describeEach(
                Grouping grouping, SharedScan scan, Map<Column, ColumnProfile> profiles) {
            // The fields of one object share a scan of their own.
            Map<Table, SharedScan> scans = new HashMap<>(Map.of(table, scan));
            fields.all()
                    .forEach(field -> profiles.computeIfAbsent(
                            field.column(),
                            column -> new ColumnProfile(
                                    column,
                                    scans.computeIfAbsent(
                                            field.table(),
                                            nested -> new SharedScan(
                                                    context.engine, nested.relation(), field.grouping(grouping))),
                                    context.dialect,
                                    false)));
            Map<NestedFields.Field, Map<Group, Metrics>> described = new HashMap<>();
            for (NestedFields.Field field : fields.all()) {
                ColumnProfile profile = requireNonNull(profiles.get(field.column()));
                SharedScan own = requireNonNull(scans.get(field.table()));
                described.put(field, describe(field.table(), field.grouping(grouping), profile, own));
                if (grouping.isWhole()) {
                    profile.warning(
                                    requireNonNull(own.rows().get(Group.WHOLE)),
                                    field.column().name())
                            .ifPresent(this::warn);
                }
            }
            return described;
        }

        private Map<NestedFields.Field, Map<Group, Metrics>> describeStacked(Grouping grouping, int groups) {
            Map<NestedFields.Field, Map<Group, Metrics>> described = new HashMap<>();
            Map<NestedFields.Field, String> warnings = new HashMap<>();
            for (StackedColumns stack : StackedColumns.of(fields.all(), grouping, groups, context.dialect)) {
                NestedFields.Field stacked = stack.field();
                SharedScan scan = new SharedScan(context.engine, stacked.table().relation(), stacked.by());
                ColumnProfile profile =
                        new ColumnProfile(stacked.column(), scan, context.dialect.on(stacked.column()), false);
                describe(stacked.table(), stacked.by(), profile, scan)
                        .forEach((group, metrics) -> described
                                .computeIfAbsent(stack.memberOf(group), first -> new HashMap<>())
                                .put(group.outer(), metrics));
                if (grouping.isWhole()) {
                    scan.rows().forEach((group, row) -> {
                        NestedFields.Field field = stack.memberOf(group);
                        profile.warning(row, field.column().name()).ifPresent(warning -> warnings.put(field, warning));
                    });
                }
            }
            // The warnings come in the order of the columns, and not of the stacks.
            fields.all().stream().map(warnings::get).filter(Objects::nonNull).forEach(this::warn);
            return described;
        }

        private Map<Group, Metrics> describe(Table rows, Grouping grouping, ColumnProfile profile, SharedScan scan) {
            Map<Group, Metrics> column = scan.read((group, row) -> profile.metrics(row));
            Frequencies.add(context, rows, grouping, profile, scan.rows().values(), column);
            Moments.add(context, rows, grouping, profile.numbers, scan.rows(), quantiles, column);
            return column;
        }

        private void warn(String warning) {
            context.warnings.accept(table.source() + ": " + warning);
        }

        /** Returns the profile of an array's elements in a group whose arrays are all empty. */
        private static Metrics withoutElements() {
            Metrics none = new Metrics();
            NUMERIC_METRICS.forEach(
                    name -> none.put(name, name.matches("nulls|distinct|numbers") ? Metric.of(0) : Metric.UNDEFINED));
            return none;
        }

        @Override
        public Metrics masked(Metrics metrics) {
            Metrics columns = new Metrics();
            metrics.nested("columns").entries().keySet().forEach(column -> {
                Metrics profile = metrics.nested("columns").nested(column);
                // The sum of a few values all but tells them.
                String values = "min|max|p\\d+" + (profile.count("distinct") < 5 ? "|sum|mean" : "");
                Metrics masked = new Metrics();
                profile.entries()
                        .forEach((name, metric) -> masked.put(
                                name,
                                name.matches("top|rare")
                                        ? new Metric.Series(profile.series(name).stream()
                                                .<Metric>map(each -> new Metrics()
                                                        .put(
                                                                "value",
                                                                context.mask.value(
                                                                        column,
                                                                        each.find("value")
                                                                                .orElseThrow()))
                                                        .put("count", each.count("count")))
                                                .toList())
                                        : name.matches(values) ? context.mask.value(column, metric) : metric));
                columns.put(column, masked);
            });
            return metrics.with("columns", columns);
        }

        @Override
        public Summary summary(Metrics metrics) {
            Metrics profiles = metrics.nested("columns");
            List<String> details = profiles.entries().keySet().stream()
                    .map(name -> name + " " + gist(profiles.nested(name)))
                    .toList();
            return new Summary(
                    Words.count(details.size(), "column"),
                    details.isEmpty() ? details : List.of(SummaryText.few(details, " · ")));
        }

        private static String gist(Metrics column) {
            Map<String, Metric> metrics = column.entries();
            boolean ranged = !Metric.UNDEFINED.equals(metrics.get("min"))
                    && !Metric.of("string").equals(metrics.get("type"));
            return ranged
                    ? metrics.get("min") + " to " + metrics.get("max")
                    : Words.count(column.count("distinct"), "value");
        }

        @Override
        public boolean yieldsRecords() {
            return false;
        }
    }
}
