package dq.config;

import dq.Spelling;
import dq.Words;
import dq.value.FieldPaths;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The metrics that thresholds may name on one measure or source, and the default thresholds.
 *
 * @param plain the metrics that are numbers; in a nested metric, {@code NAME} stands for a column
 * @param columns the columns that {@code NAME} may be, or none if that depends on the data
 * @param alias another name for {@code bad}
 * @param warn the default conditions to warn on
 * @param fail the default conditions to fail on
 * @param zeros the metrics that are always 0 because of the rule's other keys, each with the reason
 */
public record MetricNames(
        List<String> plain,
        List<ColumnRef> columns,
        @Nullable String alias,
        List<String> warn,
        List<String> fail,
        Map<String, String> zeros) {
    /** The metric for the rows that do not meet a {@code require} which stands beside columns. */
    public static final String UNMET = "unmet";

    private static final String COLUMN = "NAME";

    /** The metrics in milliseconds. */
    private static final Set<String> TIMES = Set.of("age", "min", "max", "mean", "p50", "p95", "p99");

    /** Maps the names that other tools use for metrics to the names that dq uses. */
    private static final Map<String, String> SYNONYMS = Map.of(
            "median", "p50", "avg", "mean", "average", "mean", "std", "stddev", "count", "total", "rows", "total",
            "missing", "nulls");

    /** Accepts any metric name. It is for measures whose metrics are named by a query. */
    public static final MetricNames ANY = of(COLUMN).alsoFailing("bad > 0");

    /** Returns the given metrics, with no default threshold. */
    public static MetricNames of(String... plain) {
        return new MetricNames(List.of(plain), List.of(), null, List.of(), List.of(), Map.of());
    }

    /** Returns the metrics of a measure that counts {@code total} and {@code bad} rows and fails on any bad row. */
    public static MetricNames counting(String alias, String... others) {
        List<String> names = Stream.concat(Stream.of("total", "bad", alias), Stream.of(others))
                .distinct()
                .toList();
        return new MetricNames(names, List.of(), alias, List.of(), List.of("bad > 0"), Map.of());
    }

    public MetricNames over(List<ColumnRef> named) {
        return new MetricNames(plain, named, alias, warn, fail, zeros);
    }

    /** Adds a metric. */
    public MetricNames also(String metric) {
        return new MetricNames(with(plain, metric), columns, alias, warn, fail, zeros);
    }

    public MetricNames alsoFailing(String condition) {
        return new MetricNames(plain, columns, alias, warn, with(fail, condition), zeros);
    }

    public MetricNames alsoWarning(String condition) {
        return new MetricNames(plain, columns, alias, with(warn, condition), fail, zeros);
    }

    /** Notes that a metric is 0 whatever the data. The reason follows "since" in a warning. */
    public MetricNames alwaysZero(String reason, String metric) {
        return new MetricNames(plain, columns, alias, warn, fail, Map.of(metric, reason));
    }

    private static List<String> with(List<String> conditions, String another) {
        return Stream.concat(conditions.stream(), Stream.of(another)).toList();
    }

    String canonical(String metric) {
        return metric.equals(alias) || (partsOfBad() && metric.equals("columns.*")) ? "bad" : metric;
    }

    /** Returns whether every bad row is counted under a column, so that limits on all columns can replace one on bad. */
    boolean partsOfBad() {
        return plain.contains("columns.NAME") && !plain.contains(UNMET);
    }

    /** Returns the threshold if it can be checked, or throws {@link IllegalArgumentException} with a user message. */
    Threshold validate(Threshold threshold) {
        String metric = threshold.metric();
        requireKnown(metric);
        if (threshold.unit() == Threshold.Unit.PERCENT && (metric.equals("total") || metric.equals("age"))) {
            throw new IllegalArgumentException("a percentage is of total, so it cannot limit " + metric);
        }
        if (threshold.unit() == Threshold.Unit.DURATION
                && !TIMES.contains(metric)
                && !metric.startsWith("columns.")
                && !equals(ANY)) {
            throw new IllegalArgumentException(metric + " is not a time; limit it by a number or a percentage");
        }
        return threshold;
    }

    /** Returns the reason why no data could make the threshold hold, or empty if some data could. */
    Optional<String> whyNeverHolds(Threshold threshold) {
        String metric = canonical(threshold.metric());
        if (zeros.containsKey(metric) && !threshold.canHoldUpTo(BigDecimal.ZERO)) {
            return Optional.of(zeros.get(metric));
        }
        boolean profiled = isProfile();
        if (equals(ANY)
                || TIMES.contains(metric)
                || (profiled && metric.matches(".*\\.(min|max|sum|mean|kurtosis|p\\d+)"))) {
            return Optional.empty();
        }
        boolean percent = threshold.unit() == Threshold.Unit.PERCENT;
        boolean partOfTotal = !metric.matches("extra|unknown|inFlight")
                && !"skipped".equals(alias)
                && (!profiled || metric.matches(".*\\.(nulls|distinct|numbers)"));
        if (percent && partOfTotal) {
            return neverUpTo(threshold, BigDecimal.valueOf(100), " is from 0% to 100%");
        }
        if (metric.equals(Thresholds.FRACTION)) {
            return neverUpTo(threshold, BigDecimal.ONE, " is from 0 to 1");
        }
        boolean fraction =
                !percent && !profiled && threshold.limit().stripTrailingZeros().scale() > 0;
        return fraction && threshold.operator() == Threshold.Operator.EQUAL
                ? Optional.of(threshold.metric() + " is a whole number")
                : neverUpTo(threshold, null, " is never below 0");
    }

    private static Optional<String> neverUpTo(Threshold threshold, @Nullable BigDecimal greatest, String range) {
        return threshold.canHoldUpTo(greatest) ? Optional.empty() : Optional.of(threshold.metric() + range);
    }

    void requireKnown(String metric) {

        if (!isKnown(metric)) {
            int last = metric.lastIndexOf('.') + 1;
            String word = metric.substring(last);
            String synonym = metric.substring(0, last) + SYNONYMS.getOrDefault(Spelling.fold(word), word);
            List<String> known = plain.stream()
                    .flatMap(name -> columns.isEmpty() || !name.contains(COLUMN)
                            ? Stream.of(name)
                            : columns.stream().map(column -> name.replace(COLUMN, column.name())))
                    .toList();
            throw new IllegalArgumentException("unknown metric " + Words.quoted(metric)
                    + (isKnown(synonym) ? Spelling.hint(synonym, List.of(synonym)) : Spelling.hint(metric, known)));
        }
    }

    private boolean isProfile() {
        return plain.contains("columns.NAME.sum");
    }

    private boolean isKnown(String metric) {
        return plain.stream().anyMatch(name -> matches(name, metric));
    }

    private boolean matches(String name, String metric) {
        int at = name.indexOf(COLUMN);
        if (at < 0) {
            return name.equals(metric);
        }
        String suffix = name.substring(at + COLUMN.length());
        if (metric.length() <= at + suffix.length()
                || !metric.startsWith(name.substring(0, at))
                || !metric.endsWith(suffix)) {
            return false;
        }
        String column = Spelling.fold(metric.substring(at, metric.length() - suffix.length()));
        return columns.isEmpty()
                || column.equals("*")
                || columns.stream()
                        .anyMatch(named -> Spelling.fold(named.name()).equals(column)
                                || (isProfile() && FieldPaths.encloses(named.name(), column)));
    }
}
