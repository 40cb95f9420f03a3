package dq.measure.row;

import dq.Words;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.MetricNames;
import dq.config.Thresholds;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.BadRowSelector;
import dq.measure.BoundMeasure;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.Measure;
import dq.measure.MeasureContext;
import dq.measure.MeasureKeys;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.result.BadRecord;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Status;
import dq.result.Summary;
import dq.result.Verdict;
import dq.value.ColumnType;
import dq.value.Durations;
import dq.value.TimeFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Measures each row's latency, which is the time from its start timestamp to its end timestamp. */
public final class Timeliness implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.text("start", "A column of times or epoch milliseconds.").mandatory(),
            Key.text("end", "Another such column. Default: the Kafka timestamp, else now."),
            Key.duration("within", "Rows that take longer are bad."));

    private static final List<Double> SHARES = List.of(0.5, 0.95, 0.99);
    private static final List<String> STATISTICS = List.of("min", "max", "mean", "p50", "p95", "p99");
    private static final TimeFormat MILLIS =
            TimeFormat.of(TimeFormat.Shape.EITHER).withPattern("epoch-millis");

    private final Optional<ColumnRef> start;
    private final Optional<ColumnRef> end;
    private final Optional<Duration> within;

    public Timeliness(MeasureKeys keys) {
        keys.section().require("start");
        start = keys.oneColumn("start");
        end = keys.oneColumn("end");
        within = keys.section().get("within").flatMap(value -> value.as(Durations::parse));
    }

    @Override
    public MetricNames metricNames() {
        MetricNames names = MetricNames.counting(
                        "slow", SqlLists.concat(STATISTICS, List.of("untimed")).toArray(String[]::new))
                .alsoWarning("untimed > 0");
        return within.isPresent() ? names : names.alwaysZero("no row is slow without within", "bad");
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        source.add(Stream.concat(start.stream(), end.stream()).toList());
        if (end.isEmpty()) {
            source.add(Projection.Extra.TIMES);
        }
    }

    @Override
    public boolean needsArrivalTimes() {
        return end.isEmpty();
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        List<Column> times =
                Stream.concat(start.stream(), end.stream()).map(table::column).toList();
        String last = times.size() > 1
                ? nanos(times.get(1), context.dialect)
                : ofMillis(table.hasTimes() ? Table.TIME : Long.toString(context.now.toEpochMilli()));
        return new Bound(
                table, by, context, times, "(%s - %s)".formatted(last, nanos(times.get(0), context.dialect)), within);
    }

    private static String nanos(Column column, Dialect general) {
        Dialect dialect = general.on(column);
        if (column.type() instanceof ColumnType.Time time) {
            return exact(dialect.instant(column.sql(), time.format()));
        }
        return "coalesce(%s, %s, %s)"
                .formatted(
                        ofMillis(dialect.integer(column.sql())),
                        exact(dialect.instant(column.sql(), TimeFormat.of(TimeFormat.Shape.EITHER))),
                        exact(dialect.instant(column.sql(), MILLIS)));
    }

    private static String ofMillis(String millis) {
        return exact(millis) + " * 1000000";
    }

    private static String exact(String number) {
        return "CAST(" + number + " AS DECIMAL(28, 0))";
    }

    private record Bound(
            Table table,
            Grouping by,
            MeasureContext context,
            List<Column> times,
            String nanos,
            Optional<Duration> within)
            implements BoundMeasure {
        private String slow(String took) {
            return within.map(most -> took + " > " + ofMillis(Long.toString(most.toMillis())))
                    .orElse("false");
        }

        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
            SharedScan scan = context.scan(table, grouping);
            String took = scan.let(0, nanos);
            String millis = scan.let(1, "CAST(" + took + " / 1000000 AS DOUBLE)");
            int total = scan.count();
            int slow = scan.countIf(slow(took));
            int untimed = scan.countIf(took + " IS NULL");
            List<Integer> statistics = SqlLists.concat(
                            Stream.of("min", "max", "avg")
                                    .map(function -> function + "(" + millis + ")")
                                    .toList(),
                            context.dialect.quantiles(millis, SHARES))
                    .stream()
                    .map(scan::add)
                    .toList();
            return () -> scan.read((group, row) -> {
                Metrics metrics = new Metrics()
                        .put("total", row.count(total))
                        .put("bad", row.count(slow))
                        .put("slow", row.count(slow));
                for (int i = 0; i < statistics.size(); i++) {
                    metrics.put(STATISTICS.get(i), Metric.of(row.decimal(statistics.get(i))));
                }
                return metrics.put("untimed", row.count(untimed));
            });
        }

        /** Fails if no row has both times. Such data would otherwise pass, since no row counts as slow. */
        @Override
        public Verdict judge(Metrics metrics, Thresholds thresholds) {
            return metrics.count("total") > 0
                            && metrics.count("untimed") == metrics.count("total")
                            && thresholds.keepsDefaultOn("untimed")
                    ? new Verdict(
                            Status.FAIL,
                            List.of(
                                    "no row has both times; if one is neither ISO 8601 nor epoch milliseconds, give its format under the source's types"))
                    : Verdict.PASS;
        }

        @Override
        public Summary summary(Metrics metrics) {
            long timed = metrics.count("total") - metrics.count("untimed");
            if (timed == 0) {
                return Summary.of("no times");
            }
            List<String> details = new ArrayList<>();
            if (within.isPresent()) {
                details.add(Words.percent(timed - metrics.count("slow"), metrics.count("total")) + " in time");
            }
            if (metrics.count("slow") > 0) {
                details.add(Words.number(metrics.count("slow")) + " slow");
            }
            details.addAll(
                    List.of("median " + lasting(metrics.count("p50")), "longest " + lasting(metrics.count("max"))));
            return new Summary(details.get(0), details.subList(1, details.size()));
        }

        private static String lasting(long millis) {
            return (millis < 0 ? "-" : "") + Durations.roughly(Math.abs(millis));
        }

        @Override
        public void badRecords(Selector pick, Consumer<BadRecord> records) {
            new BadRowSelector(table, by, context).list(slow(nanos), "slow", times, pick, records);
        }
    }
}
