package dq.config;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Status;
import dq.result.Verdict;
import dq.stats.Timeline;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code warn} and {@code fail} conditions of one measure or source, and the defaults that still apply. */
public final class Thresholds {
    public static final List<Key> KEYS = Stream.of("warn", "fail")
            .map(name -> Key.of(name, Key.Plain.TEXTS, "Conditions such as bad > 1%, age > 26h or total falls > 20%."))
            .toList();

    /** A metric that is already a fraction, so a limit of 100% means 1 rather than the total. */
    public static final String FRACTION = "matchedFraction";

    /** The conditions under {@code warn} or under {@code fail}. */
    public record Level(List<Threshold> fixed, List<Trend> trends) {}

    /** A metric in which {@code *} stands for each column that has no condition of its own. */
    static final Pattern WILDCARD = Pattern.compile("(\\w+)\\.\\*(\\.\\w+)?");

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
                trend.map(Trend::metric).ifPresent(metric -> {
                    if (WILDCARD.matcher(metric).matches()) {
                        throw new IllegalArgumentException("a trend follows one metric, so write one for each column");
                    }
                    names.requireKnown(metric);
                });
                return trend.isPresent()
                        ? level.trends().add(trend.get())
                        : level.fixed().add(names.validate(Threshold.parse(text, item.location())));
            });
        }
        return level;
    }

    /** Returns the conditions, stated or default, that lead to {@code WARN} or to {@code FAIL}. */
    public Level level(Status status) {
        return status == Status.WARN ? warn : fail;
    }

    /** Returns the conditions that need earlier results. */
    public List<Trend> trends() {
        return Stream.concat(warn.trends().stream(), fail.trends().stream()).toList();
    }

    private List<Threshold> withDefaults(List<Threshold> stated, List<String> byDefault, Location location) {
        Stream<Threshold> standing = byDefault.stream()
                .map(text -> Threshold.parse(text, location))
                .filter(threshold -> keepsDefaultOn(threshold.metric()));
        return Stream.concat(stated.stream(), standing).toList();
    }

    /** Returns the conditions that the rule states, except for trends. */
    public List<Threshold> given() {
        return given;
    }

    /** Returns the metrics of the conditions that the rule states. */
    private Stream<String> stated() {
        return Stream.concat(
                given.stream().map(Threshold::metric), trends().stream().map(Trend::metric));
    }

    /** Returns whether the rule states a condition on this metric. */
    public boolean names(String metric) {
        return stated().anyMatch(metric::equalsIgnoreCase);
    }

    /** Returns the conditions with each wildcard replaced by the columns that it stands for. */
    private List<Threshold> expanded(List<Threshold> thresholds, Metrics metrics) {
        return thresholds.stream()
                .flatMap(threshold -> {
                    Matcher wildcard = WILDCARD.matcher(threshold.metric());
                    return !wildcard.matches()
                            ? Stream.of(threshold)
                            : metrics.nested(wildcard.group(1)).entries().keySet().stream()
                                    .map(column ->
                                            wildcard.group(1) + "." + column + Objects.toString(wildcard.group(2), ""))
                                    .filter(metric -> !names(metric)
                                            && metrics.number(metric).isPresent())
                                    .map(threshold::on);
                })
                .toList();
    }

    /** Returns the first stated metric that led to the verdict. Each reason starts with its metric's name. */
    public Optional<String> metricBehind(Verdict verdict) {
        return stated().filter(verdict::isAbout).findFirst();
    }

    /** Returns a warning for each stated condition that no data could make hold. */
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
        Stream<String> overruled = given.stream()
                .filter(threshold -> names.partsOfBad()
                        && keepsDefaultOn("bad")
                        && threshold.metric().startsWith("columns.")
                        && threshold.operator() == Threshold.Operator.ABOVE
                        && threshold.limit().signum() > 0)
                .map(
                        threshold -> threshold
                                .location()
                                .says(
                                        "\"" + threshold
                                                + "\" allows nothing while the default \"bad > 0\" applies; add \"columns.* > 0\" to limit each column on its own"));
        return Stream.of(fixed, falls, overruled).flatMap(warnings -> warnings).toList();
    }

    private static String neverHolds(Location location, String condition, String reason) {
        return location.says("\"" + condition + "\" can never hold, since " + reason);
    }

    /** Returns whether the trend requires a fall of more than 100% in a metric that cannot be negative. */
    private boolean fallsBelowZero(Trend trend) {
        return trend instanceof Trend.Change change
                && change.direction() == Trend.Direction.FALLS
                && change.limit().unit() == Threshold.Unit.PERCENT
                && !change.limit().canHoldUpTo(BigDecimal.valueOf(100))
                && names.whyNeverHolds(Threshold.parse(trend.metric() + " < 0", trend.location()))
                        .isPresent();
    }

    /** Returns whether any condition could hold for a measure with these metrics, ignoring default warnings. */
    public boolean canHoldFor(Metrics metrics) {
        return !trends().isEmpty()
                || Stream.concat(
                                given.stream(),
                                fail.fixed().stream()
                                        .filter(byDefault ->
                                                metrics.find(byDefault.metric()).isPresent()))
                        .anyMatch(threshold -> names.whyNeverHolds(threshold).isEmpty());
    }

    /** Returns the metrics that the rule states a condition on and that are undefined in the given result. */
    public List<String> undefinedIn(Metrics metrics) {
        return stated().distinct()
                .filter(name -> metrics.find(name).orElse(null) instanceof Metric.Undefined)
                .toList();
    }

    /** Returns whether the default conditions on this metric still apply. */
    public boolean keepsDefaultOn(String metric) {
        return defaults && !named.contains(names.canonical(metric));
    }

    /** Returns whether any condition, stated or default, is on this metric. */
    public boolean watches(String metric) {
        return named.contains(metric)
                || Stream.concat(warn.fixed().stream(), fail.fixed().stream())
                        .anyMatch(threshold -> threshold.metric().equals(metric));
    }

    /**
     * Checks the metrics against the fixed thresholds. A condition on an undefined value does not hold.
     *
     * @param whole the number that counts as 100%
     * @throws UsageException if a condition names a column that the data does not have, or a value that is not a number
     */
    public Verdict judge(Metrics metrics, long whole) {
        return verdict(level -> reasons(expanded(level.fixed(), metrics), metrics, whole));
    }

    /** Returns the reasons why the {@code fail} conditions that the rule states hold, ignoring the default ones. */
    public List<String> statedFailures(Metrics metrics, long whole) {
        return reasons(expanded(fail.fixed().stream().filter(given::contains).toList(), metrics), metrics, whole);
    }

    /** Returns the status that the fixed conditions on one metric give it. */
    public Status statusOf(String metric, Metrics metrics, long whole) {
        return verdict(level -> expanded(level.fixed(), metrics).stream()
                        .filter(threshold ->
                                names.canonical(threshold.metric()).equalsIgnoreCase(names.canonical(metric)))
                        .flatMap(threshold ->
                                metrics.number(metric).flatMap(value -> threshold.check(value, whole)).stream())
                        .toList())
                .status();
    }

    /** Checks the metrics against the trend conditions only. */
    public Verdict judge(Metrics metrics, Timeline<Metrics> earlier) {
        Function<Trend, Timeline<BigDecimal>> values = trend -> earlier.map(other -> other.number(trend.metric()));
        Verdict verdict = verdict(level -> level.trends().stream()
                .flatMap(trend ->
                        metrics
                                .number(trend.metric())
                                .flatMap(value -> trend.check(value, values.apply(trend)))
                                .stream())
                .toList());
        return trends().stream()
                .filter(Trend.Anomaly.class::isInstance)
                .flatMap(trend -> metrics
                        .number(trend.metric())
                        .flatMap(value -> trend.expected(value, values.apply(trend)))
                        .map(range -> Verdict.expecting(trend.metric(), range))
                        .stream())
                .reduce(verdict, Verdict::and);
    }

    /** Throws a {@link UsageException} if the metric of a trend is missing or is not a number. */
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
