package dq.griffin.rule;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.griffin.config.GriffinKeys;
import dq.griffin.config.GriffinSource;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.dsl.DslExpression;
import dq.griffin.dsl.SparkSql;
import dq.result.Metric;
import dq.result.Metrics;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/**
 * Translates a timeliness rule. A row's latency is the milliseconds from the rule's first item to its second, or to the
 * time of the run if there is only one item.
 */
final class TimelinessRule {
    private static final String RECORDS = "__lateRecords";

    private final GriffinRule rule;
    private final GriffinKeys details;
    private final String source;
    private final List<DslExpression> times;
    private final String latency;
    private final String total;
    private final String average;
    private final Optional<Long> threshold;
    private final Optional<Long> step;
    private final List<BigDecimal> percentiles;

    TimelinessRule(GriffinRule rule) {
        this.rule = rule;
        details = rule.details;
        source = rule.source();
        times = rule.dsl().items();
        if (times.size() > 2) {
            throw new IllegalArgumentException("a timeliness rule has one or two items: the start, and the end");
        }
        latency = SparkSql.name(details.nameOf("latency"));
        total = details.nameOf("total");
        average = details.nameOf("avg");
        threshold = details.text("threshold").map(GriffinKeys::millis);
        step = details.text("step.size").map(GriffinKeys::millis);
        if (step.orElse(1L) <= 0) {
            throw new IllegalArgumentException("step.size must be longer than 0");
        }
        percentiles = details.items("percentile.values").stream()
                .flatMap(value -> value.as(TimelinessRule::share).stream())
                .toList();
        details.accept("step", "count", "percentile");
    }

    private static BigDecimal share(String text) {
        return Decimals.parse(text)
                .filter(share -> share.signum() >= 0 && share.compareTo(BigDecimal.ONE) <= 0)
                .orElseThrow(
                        () -> new IllegalArgumentException("a percentile is from 0 to 1, not " + Words.quoted(text)));
    }

    void translate() {
        if (times.size() == 1 && rule.ruleFile.streaming) {
            untilArrival();
            return;
        }
        String start = times.get(0).sql();
        String end = times.size() == 2 ? times.get(1).sql() : rule.ruleFile.tmst;
        String rows = "SELECT *, (%2$s) - (%1$s) AS %3$s FROM %4$s WHERE (%1$s) IS NOT NULL AND (%2$s) IS NOT NULL";
        String latencies =
                rows.formatted(start, end, SparkSql.name(SparkSql.HELPER + "latency"), SparkSql.name(source));
        String values =
                "(SELECT %s AS ms FROM (%s) timed)".formatted(SparkSql.name(SparkSql.HELPER + "latency"), latencies);
        String summary = "SELECT count(*) AS %s, CAST(avg(ms) AS bigint) AS %s FROM %s latencies"
                .formatted(SparkSql.name(total), SparkSql.name(average), values);
        rule.reportQuery(summary);
        threshold.ifPresent(most -> rule.recordQuery(
                (rows + " AND (%2$s) - (%1$s) > %5$s").formatted(start, end, latency, SparkSql.name(source), most),
                RECORDS));
        step.ifPresent(size -> rule.reportQuery(
                "-steps",
                "SELECT n AS %s, count(*) AS %s FROM (SELECT CAST(ms / %s AS bigint) AS n FROM %s latencies) steps GROUP BY n ORDER BY 1"
                        .formatted(
                                SparkSql.name(details.nameOf("step")),
                                SparkSql.name(details.nameOf("count")),
                                size,
                                values),
                OutputSpecs.Flatten.ARRAY,
                details.nameOf("step")));
        if (!percentiles.isEmpty()) {
            rule.reportQuery(
                    "-percentiles",
                    "SELECT %s\nFROM (SELECT ms, row_number() OVER (ORDER BY ms) AS place, count(*) OVER () AS n FROM %s latencies WHERE ms IS NOT NULL) ranked"
                            .formatted(
                                    percentiles.stream()
                                            .map(this::percentile)
                                            .distinct()
                                            .collect(joining(", ")),
                                    values),
                    OutputSpecs.Flatten.ENTRIES,
                    rule.name);
        }
        rule.ruleFile.namedTables.define(rule.name, summary);
    }

    /**
     * Returns a percentile's SQL. Its name is truncated from a double as in Griffin, so 0.29 gives {@code
     * percentile_28}, the name that existing dashboards use.
     */
    private String percentile(BigDecimal share) {
        return "floor(min(CASE WHEN place >= n * %s THEN ms END)) AS %s"
                .formatted(
                        share.toPlainString(),
                        SparkSql.name(details.nameOf("percentile") + "_" + (int) (share.doubleValue() * 100)));
    }

    /** Measures latency up to arrival, which is the Kafka timestamp. Only the timeliness measure can read that. */
    private void untilArrival() {
        DslExpression.Field start = times.get(0).field();
        Optional<GriffinSource> griffinSource = rule.ruleFile.findSource(source);
        if (start == null || griffinSource.isEmpty() || step.isPresent() || !percentiles.isEmpty()) {
            throw new IllegalArgumentException("in a streaming job, timeliness without an end is supported only for a"
                    + " column of a data source, and without step.size and percentile.values");
        }
        RuleFileBuilder.Added added = rule.measure("timeliness");
        added.yaml()
                .put("source", griffinSource.get().name)
                .put("where", times.get(0).sql() + " IS NOT NULL")
                .put("start", start.path());
        threshold.ifPresent(most -> {
            added.yaml().put("within", most + "ms");
            rule.record(added.name(), RECORDS, griffinSource.get()::typed);
        });
        rule.report(resultMetrics -> {
            Metrics found = resultMetrics.of(added.name());
            Metric mean = found.entries().get("mean") instanceof Metric.Amount amount
                    ? Metric.of(amount.value().setScale(0, RoundingMode.DOWN))
                    : Metric.UNDEFINED;
            return List.of(new Metrics().put(total, found.count("total")).put(average, mean));
        });
        rule.ruleFile.namedTables.withhold(rule.name, "SQL does not see the records' Kafka timestamps");
    }
}
