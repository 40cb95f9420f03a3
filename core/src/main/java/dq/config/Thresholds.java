package dq.config;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Status;
import dq.result.Verdict;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code warn} and {@code fail} conditions of one measure or source, with the defaults that they leave standing. */
public final class Thresholds {
    public static final List<Key> KEYS = Stream.of("warn", "fail")
            .map(name -> Key.of(name, Key.Plain.TEXTS, "Conditions such as bad > 1%, age > 26h or total falls > 20%."))
            .toList();

    /** Already a share, so its percentage is of 1. */
    public static final String FRACTION = "matchedFraction";

    /** The conditions under {@code warn} or under {@code fail}. */
    public record Level(List<Threshold> fixed, List<Trend> trends) {}

    private final MetricNames names;
    private final Level warn;
    private final Level fail;
    private final List<Threshold> given;
    private final Set<String> named;
    private final boolean defaults;

    private Thresholds(MetricNames names, Level warn, Level fail, boolean defaults, Location location) {
        this.names = names;
        this.defaults = defaults;
        this.given = Stream.concat(warn.fixed().stream(), fail.fixed().stream()).toList();
        this.named = Stream.concat(
                        given.stream().map(Threshold::metric),
                        Stream.concat(warn.trends().stream(), fail.trends().stream())
                                .map(Trend::metric))
                .map(names::canonical)
                .collect(Collectors.toSet());
        this.warn = new Level(withDefaults(warn.fixed(), names.warn(), location), warn.trends());
        this.fail = new Level(withDefaults(fail.fixed(), names.fail(), location), fail.trends());
    }

    public static Thresholds read(Section section, MetricNames names) {
        boolean cleared =
                section.get("fail").filter(value -> value.items().isEmpty()).isPresent();
        return new Thresholds(
                names, read(section, "warn", names), read(section, "fail", names), !cleared, section.location());
    }

    private static Level read(Section section, String key, MetricNames names) {
        Level level = new Level(new ArrayList<>(), new ArrayList<>());
        for (ConfigValue item : section.get(key).map(ConfigValue::items).orElse(List.of())) {
            item.as(text -> {
                Optional<Trend> trend = Trend.parse(text, item.location());
                trend.map(Trend::metric).ifPresent(names::requireKnown);
                return trend.isPresent()
                        ? level.trends().add(trend.get())
                        : level.fixed().add(names.admit(Threshold.parse(text, item.location())));
            });
        }
        return level;
    }

    /** The conditions, given or default, that lead to {@code WARN} or to {@code FAIL}. */
    public Level level(Status status) {
        return status == Status.WARN ? warn : fail;
    }

    /** The conditions that need a history. */
    public List<Trend> trends() {
        return Stream.concat(warn.trends().stream(), fail.trends().stream()).toList();
    }

    private List<Threshold> withDefaults(List<Threshold> stated, List<String> byDefault, Location location) {
        Stream<Threshold> standing = byDefault.stream()
                .map(text -> Threshold.parse(text, location))
                .filter(threshold -> keepsDefaultOn(threshold.metric()));
        return Stream.concat(stated.stream(), standing).toList();
    }

    /** The conditions that the rule states, trends aside. */
    public List<Threshold> given() {
        return given;
    }

    /** The metrics of the conditions that the rule states. */
    private Stream<String> stated() {
        return Stream.concat(
                given.stream().map(Threshold::metric), trends().stream().map(Trend::metric));
    }

    /** Whether the rule states a condition on this metric. */
    public boolean names(String metric) {
        return stated().anyMatch(metric::equalsIgnoreCase);
    }

    /** The metric of the first stated condition that led to a verdict. Each reason starts with its metric's name. */
    public Optional<String> metricBehind(Verdict verdict) {
        return stated().filter(verdict::isAbout).findFirst();
    }

    /** A warning for each stated condition that no data could make hold. */
    public List<String> warnings() {
        Stream<String> fixed = given.stream()
                .flatMap(threshold -> names
                        .whyNeverHolds(threshold)
                        .map(why -> neverHolds(threshold.location(), threshold.toString(), why))
                        .stream());
        Stream<String> falls = trends().stream()
                .filter(this::fallsBelowZero)
                .map(trend -> neverHolds(
                        trend.location(), trend.metric() + " " + trend.words(), trend.metric() + " is never below 0"));
        return Stream.concat(fixed, falls).toList();
    }

    private static String neverHolds(Location location, String condition, String reason) {
        return location.says("\"" + condition + "\" can never hold, since " + reason);
    }

    /** Whether the trend asks for a fall of more than 100% in a metric that cannot be negative. */
    private boolean fallsBelowZero(Trend trend) {
        return trend instanceof Trend.Change change
                && change.direction() == Trend.Direction.FALLS
                && change.limit().unit() == Threshold.Unit.PERCENT
                && !change.limit().canHoldUpTo(BigDecimal.valueOf(100))
                && names.whyNeverHolds(Threshold.parse(trend.metric() + " < 0", trend.location()))
                        .isPresent();
    }

    /** Whether any condition could have held for a measure with these metrics. Warnings by default do not count. */
    public boolean canHoldFor(Metrics metrics) {
        return !trends().isEmpty()
                || Stream.concat(
                                given.stream(),
                                fail.fixed().stream()
                                        .filter(byDefault ->
                                                metrics.find(byDefault.metric()).isPresent()))
                        .anyMatch(threshold -> names.whyNeverHolds(threshold).isEmpty());
    }

    /** The metrics that the rule states a condition on, and that have no value here. */
    public List<String> undefinedIn(Metrics metrics) {
        return stated().distinct()
                .filter(name -> metrics.find(name).orElse(null) instanceof Metric.Undefined)
                .toList();
    }

    /** Whether a default on this metric still holds. */
    public boolean keepsDefaultOn(String metric) {
        return defaults && !named.contains(names.canonical(metric));
    }

    /** Whether any condition, given or default, is on this metric. */
    public boolean watches(String metric) {
        return named.contains(metric)
                || Stream.concat(warn.fixed().stream(), fail.fixed().stream())
                        .anyMatch(threshold -> threshold.metric().equals(metric));
    }

    /**
     * Judges metrics. A condition on an undefined value does not hold.
     *
     * @param whole what a percentage is of
     * @throws UsageException if a condition names a column that the data does not have, or a value that is no number
     */
    public Verdict judge(Metrics metrics, long whole) {
        return verdict(level -> reasons(level.fixed(), metrics, whole));
    }

    /** Judges metrics by the trends alone, against earlier ones with the latest first. */
    public Verdict judge(Metrics metrics, List<Metrics> earlier) {
        return verdict(level -> level.trends().stream()
                .flatMap(trend ->
                        metrics
                                .number(trend.metric())
                                .flatMap(value -> trend.check(value, values(trend.metric(), earlier)))
                                .stream())
                .toList());
    }

    /** A metric's values, where it has one. */
    public static List<BigDecimal> values(String metric, List<Metrics> results) {
        return results.stream()
                .flatMap(metrics -> metrics.number(metric).stream())
                .toList();
    }

    /** Throws a {@link UsageException} if a trend could never hold, since its metric is not among these or is no number. */
    public void requireTrendsIn(Metrics metrics) {
        boolean empty = metrics.number("total")
                .or(() -> metrics.number("rows"))
                .filter(rows -> rows.signum() == 0)
                .isPresent();
        for (Trend trend : trends()) {
            String name = trend.metric();
            if (!empty
                    && metrics.number(name).isEmpty()
                    && !(metrics.find(name).orElse(null) instanceof Metric.Undefined)) {
                throw new UsageException(trend.location()
                        .says(
                                metrics.find(name).isPresent()
                                        ? name + " is not a number, so it has no trend"
                                        : "unknown metric " + Words.quoted(name)
                                                + Spelling.hint(name, metrics.paths())));
            }
        }
    }

    private Verdict verdict(Function<Level, List<String>> reasons) {
        List<String> failures = reasons.apply(fail);
        if (!failures.isEmpty()) {
            return new Verdict(Status.FAIL, failures);
        }
        List<String> warnings = reasons.apply(warn);
        return warnings.isEmpty() ? Verdict.PASS : new Verdict(Status.WARN, warnings);
    }

    private static List<String> reasons(List<Threshold> thresholds, Metrics metrics, long whole) {
        List<String> reasons = new ArrayList<>();
        for (Threshold threshold : thresholds) {
            String name = threshold.metric();
            Optional<Metric> metric = metrics.find(name);
            // With no rows there may be no columns either.
            if (metric.isEmpty() && whole > 0) {
                throw new UsageException(threshold
                        .location()
                        .says("unknown metric " + Words.quoted(name) + Spelling.hint(name, metrics.paths())));
            }
            if (metric.orElse(null) instanceof Metric.Text text) {
                throw new UsageException(threshold
                        .location()
                        .says(name + " is " + text
                                + ", not a number; limit dates by min and max in a schema measure, or by freshness"));
            }
            if (metric.orElse(null) instanceof Metric.Amount amount) {
                threshold
                        .check(amount.value(), name.equals(FRACTION) ? 1 : whole)
                        .ifPresent(reasons::add);
            }
        }
        return reasons;
    }
}
