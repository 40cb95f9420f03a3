package dq.measure.row;

import dq.UsageException;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.Location;
import dq.config.MetricNames;
import dq.config.Thresholds;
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
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Status;
import dq.result.Summary;
import dq.result.Verdict;
import dq.value.ColumnType;
import dq.value.Durations;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds how old the newest row is. */
public final class Freshness implements Measure {
    public static final List<Key> KEYS = List.of(
            Key.text("column", "The column with the time. Default: the Kafka timestamp."),
            Key.duration("within", "The greatest age that passes."));

    private static final Duration CLOCK_SKEW = Duration.ofHours(1);

    /** A time further ahead than this is taken for a placeholder such as 9999-12-31, not a zone or clock error. */
    private static final Duration FUTURE = Duration.ofDays(1);

    private final Location location;
    private final @Nullable ColumnRef column;
    private final @Nullable String within;

    public Freshness(MeasureKeys keys) {
        location = keys.section().location();
        column = keys.oneColumn("column").orElse(null);
        within = keys.section()
                .get("within")
                .flatMap(value -> value.as(text -> {
                    Durations.parse(text);
                    return text;
                }))
                .orElse(null);
    }

    @Override
    public MetricNames metricNames() {
        MetricNames names = MetricNames.of("total", "age", "unreadable", "future");
        return within == null ? names : names.alsoFailing("age > " + within);
    }

    @Override
    public void select(Projection source, Function<String, Projection> others) {
        if (column == null) {
            source.add(Projection.Extra.TIMES);
        } else {
            source.add(List.of(column));
        }
    }

    @Override
    public BoundMeasure bind(Table table, Grouping by, MeasureContext context) {
        if (column == null) {
            if (!table.hasTimes()) {
                throw new UsageException(
                        location.says("freshness needs column, since " + table.source() + " has no Kafka timestamps"));
            }
            return new Bound(
                    table,
                    context,
                    "the Kafka timestamp",
                    Table.TIME,
                    "CAST(%s AS DECIMAL(28, 0)) * 1000000".formatted(Table.TIME));
        }
        Column bound = table.column(column);
        TimeFormat format =
                bound.type() instanceof ColumnType.Time time ? time.format() : TimeFormat.of(TimeFormat.Shape.EITHER);
        return new Bound(table, context, bound.name(), bound.sql(), context.dialect.instant(bound.sql(), format));
    }

    private record Bound(Table table, MeasureContext context, String name, String value, String instant)
            implements BoundMeasure {
        @Override
        public Supplier<Map<Group, Metrics>> plan(Grouping grouping) {
            SharedScan scan = context.scan(table, grouping);
            String time = scan.let(0, instant);
            int total = scan.count();
            String ahead = time + " > " + TimeFormat.nanos(context.now.plus(FUTURE));
            int latest = scan.add("max(CASE WHEN NOT (%s) THEN %s END)".formatted(ahead, time));
            int future = scan.countIf(ahead);
            int unreadable = scan.countIf(value + " IS NOT NULL AND " + time + " IS NULL");
            return () -> scan.read((group, row) -> {
                BigDecimal nanos = row.decimal(latest);
                Instant newest = nanos == null ? null : TimeFormat.ofNanos(nanos.toBigInteger());
                if (grouping.isWhole() && newest != null) {
                    warn(newest, row.count(unreadable), row.count(future));
                }
                return new Metrics()
                        .put("total", row.count(total))
                        .put("newest", newest == null ? Metric.UNDEFINED : Metric.of(newest.toString()))
                        .put(
                                "age",
                                newest == null
                                        ? Metric.UNDEFINED
                                        : Metric.of(Duration.between(newest, context.now)
                                                .toMillis()))
                        .put("unreadable", row.count(unreadable))
                        .put("future", row.count(future));
            });
        }

        private void warn(Instant newest, long unreadable, long future) {
            if (future > 0) {
                context.warnings.accept(table.source() + ": " + name + " has " + Words.count(future, "time")
                        + " more than a day ahead, which freshness leaves out");
            }
            if (newest.isAfter(context.now.plus(CLOCK_SKEW))) {
                context.warnings.accept(
                        table.source() + ": " + name + " has " + context.mask.value(name, newest.toString())
                                + ", which lies ahead and hides how old the rest is");
            }
            if (unreadable > 0) {
                context.warnings.accept(table.source() + ": " + name + " has " + Words.count(unreadable, "value")
                        + " that freshness cannot read as a time");
            }
        }

        /**
         * Fails the measure if no row has a known age. It would otherwise pass, because a threshold never fires on an
         * undefined age.
         */
        @Override
        public Verdict judge(Metrics metrics, Thresholds thresholds) {
            boolean ageless = metrics.count("total") > 0 && !(metrics.entries().get("age") instanceof Metric.Amount);
            return ageless && (thresholds.watches("age") || thresholds.keepsDefaultOn("age"))
                    ? new Verdict(
                            Status.FAIL,
                            List.of(
                                    metrics.count("future") > 0
                                            ? "every time in " + name + " is more than a day ahead"
                                            : "no row has a time in " + name
                                                    + "; if it is not ISO 8601, give its format under the source's types"))
                    : Verdict.PASS;
        }

        @Override
        public Metrics masked(Metrics metrics) {
            return metrics.with(
                    "newest", context.mask.value(name, metrics.find("newest").orElseThrow()));
        }

        @Override
        public Summary summary(Metrics metrics) {
            if (!(metrics.entries().get("newest") instanceof Metric.Text newest)) {
                return Summary.of("no times");
            }
            long age = metrics.count("age");
            return new Summary(
                    Durations.roughly(Math.abs(age)) + (age < 0 ? " ahead" : " old"), List.of("newest " + newest));
        }

        @Override
        public boolean yieldsRecords() {
            return false;
        }
    }
}
