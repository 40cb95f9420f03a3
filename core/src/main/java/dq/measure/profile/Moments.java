package dq.measure.profile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dq.Json;
import dq.engine.Dialect;
import dq.engine.NestedSql;
import dq.engine.Row;
import dq.engine.Table;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.MeasureContext;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.result.Metric;
import dq.result.Metrics;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the standard deviation, variance, kurtosis and quantiles of a column's numbers. A second pass centres the
 * values on the mean and scales them to the range, because raw power sums, which DuckDB's own kurtosis uses, lose all
 * precision on values such as epoch milliseconds.
 */
final class Moments {
    /** How quantiles are computed. */
    enum Quantiles {
        EXACT,
        ESTIMATED
    }

    private static final List<Double> SHARES = List.of(0.5, 0.95, 0.99);
    private static final List<String> NAMES = List.of("p50", "p95", "p99");

    /** Above this value, a double cannot tell neighbouring integers apart. */
    private static final BigDecimal COARSE = BigDecimal.valueOf(1L << 53);

    private static final BigDecimal PAST_DECIMAL = BigDecimal.TEN.pow(37);

    private final MeasureContext context;
    private final Grouping grouping;
    private final NumberStats numbers;
    private final Quantiles quantiles;

    /** A relation with each row's {@code text}, its number {@code x} and the forms of its group. */
    private final String values;

    private Moments(
            MeasureContext context, Grouping grouping, NumberStats numbers, Quantiles quantiles, String values) {
        this.context = context;
        this.grouping = grouping;
        this.numbers = numbers;
        this.quantiles = quantiles;
        this.values = values;
    }

    /** Puts the statistics into the profile of each group that has numbers. */
    static void add(
            MeasureContext context,
            Table table,
            Grouping grouping,
            NumberStats numbers,
            Map<Group, Row> tallies,
            Quantiles quantiles,
            Map<Group, Metrics> profiles) {
        String pure = quantiles == Quantiles.EXACT ? numbers.pureSortable : numbers.pureNumber;
        String number = tallies.values().stream().allMatch(numbers::pure) ? pure : numbers.number;
        String values = "(SELECT %s AS text, %s AS x%s FROM %s)"
                .formatted(
                        numbers.text, number, SqlLists.more(SqlLists.aliased(grouping.forms(), "g")), table.relation());
        Moments moments = new Moments(context, grouping, numbers, quantiles, values);
        tallies.entrySet().stream()
                .filter(tally -> numbers.count(tally.getValue()) > 0)
                .collect(groupingBy(
                        tally -> moments.needsExactCentre(tally.getValue()),
                        toMap(Map.Entry::getKey, Map.Entry::getValue)))
                .forEach((exactly, some) -> moments.measure(some, exactly, profiles));
    }

    /** Returns whether a group's numbers are integers that must be centred before they become doubles. */
    private boolean needsExactCentre(Row tally) {
        BigDecimal magnitude = numbers.magnitude(tally);
        return numbers.whole(tally) && magnitude.compareTo(COARSE) > 0 && magnitude.compareTo(PAST_DECIMAL) < 0;
    }

    /** Runs one query for groups that are all centred in the same way, and puts the results into their profiles. */
    private void measure(Map<Group, Row> tallies, boolean exactly, Map<Group, Metrics> profiles) {
        SharedScan scan = new SharedScan(
                context.engine, deviations(tallies, exactly), new Grouping(grouping.names(), grouping.names()));
        List<Integer> powers = Stream.of("z", "z * z", "z * z * z", "z * z * z * z")
                .map(power -> scan.add("sum(" + power + ")"))
                .toList();
        Function<String, List<Integer>> cutsOf = number -> (quantiles == Quantiles.EXACT
                        ? context.dialect.quantiles(number, SHARES)
                        : context.dialect.estimatedQuantiles(number, SHARES))
                .stream().map(scan::add).toList();
        List<Integer> cuts = cutsOf.apply("x");
        List<Integer> cutsFromCentre = exactly ? cutsOf.apply("z * scale") : List.of();
        tallies.forEach((group, tally) -> {
            Row row = requireNonNull(scan.rows().get(group));
            Metrics profile = requireNonNull(profiles.get(group));
            long n = numbers.count(tally);
            double[] raw = powers.stream()
                    .map(row::decimal)
                    .mapToDouble(sum -> sum == null ? Double.NaN : sum.doubleValue() / n)
                    .toArray();
            putSpread(profile, raw, n, numbers.min(tally).compareTo(numbers.max(tally)) == 0 ? 0 : scale(tally));
            for (int i = 0; i < NAMES.size(); i++) {
                BigDecimal cut = row.decimal(cuts.get(i));
                BigDecimal offset = exactly ? row.decimal(cutsFromCentre.get(i)) : null;
                // Use the offset from the centre if it is the smaller double, since it has lost fewer digits.
                if (cut != null && offset != null && offset.abs().compareTo(cut.abs()) < 0) {
                    cut = new BigDecimal(numbers.centre(tally).toBigInteger()).add(offset);
                }
                profile.put(NAMES.get(i), Metric.of(cut == null ? null : numbers.rounded(cut, tally)));
            }
            if (quantiles == Quantiles.ESTIMATED) {
                profile.put("quantilesEstimated", new Metric.Flag(true));
            }
        });
    }

    /** Adds the standard deviation, variance and kurtosis, given the first four raw moments of the scaled values. */
    private static void putSpread(Metrics profile, double[] raw, long n, double scale) {
        double m1 = raw[0];
        double m2 = Math.max(0, raw[1] - m1 * m1);
        double m4 = raw[3] - 4 * m1 * raw[2] + 6 * m1 * m1 * raw[1] - 3 * Math.pow(m1, 4);
        double variance = m2 * n / (n - 1);
        profile.put("stddev", Metric.of(Math.sqrt(variance) * scale))
                .put("variance", Metric.of(variance * scale * scale))
                .put("kurtosis", scale == 0 ? Metric.UNDEFINED : Metric.of(m4 / (m2 * m2) - 3));
    }

    /** Returns a power of two close to the size of the range. Dividing by a power of two causes no rounding. */
    private double scale(Row tally) {
        double half = numbers.max(tally)
                .subtract(numbers.min(tally))
                .multiply(new BigDecimal("0.5"))
                .doubleValue();
        return Math.scalb(1.0, Math.max(Math.getExponent(half), -1000));
    }

    /** Returns a query for each number {@code x} and its scaled deviation {@code z} from its group's centre. */
    private String deviations(Map<Group, Row> tallies, boolean exactly) {
        String type = exactly ? "DECIMAL(38, 0)" : "DOUBLE";
        Map<Group, List<String>> centres = new HashMap<>();
        tallies.forEach((group, row) -> {
            Object centre = exactly
                    ? numbers.centre(row).toBigInteger()
                    : numbers.centre(row).doubleValue();
            centres.put(group, List.of(centre.toString(), Double.toString(scale(row))));
        });
        String deviation = exactly
                ? "CASE WHEN x IS NOT NULL THEN CAST(CAST(text AS DECIMAL(38, 0)) - centre AS DOUBLE) END"
                : "x - centre";
        String typed = "CAST(%s AS " + type + ") AS centre, CAST(%s AS DOUBLE) AS scale";
        String centred = grouping.isWhole()
                ? "(SELECT *, %s FROM %s)"
                        .formatted(
                                typed.formatted(requireNonNull(centres.get(Group.WHOLE)).stream()
                                        .map(context.dialect::literal)
                                        .toArray()),
                                values)
                : "(SELECT s.*, centre, scale FROM %s s JOIN (SELECT %s%s FROM %s) t ON %s)"
                        .formatted(
                                values,
                                typed.formatted("n0", "n1"),
                                SqlLists.more(grouping.names()),
                                relation(centres, grouping, context.dialect),
                                SqlLists.same(grouping.names()));
        return "(SELECT *, (%s) / scale AS z FROM %s)".formatted(deviation, centred);
    }

    /**
     * Returns a relation with each group's forms, and its two numbers as the texts {@code n0} and {@code n1}. Groups are
     * passed as one JSON text, because a long VALUES list takes far more time and memory to plan.
     */
    private static String relation(Map<Group, List<String>> numbers, Grouping grouping, Dialect dialect) {
        List<String> names = SqlLists.concat(SqlLists.names("n", 2), grouping.names());
        String rows = numbers.entrySet().stream()
                .map(group -> Json.objectOf(
                        names,
                        Stream.<@Nullable String>concat(group.getValue().stream(), group.getKey().forms.stream())
                                .toArray(String[]::new)))
                .collect(joining(",", "[", "]"));
        NestedSql sql = dialect.nesting();
        return "(SELECT %s FROM (SELECT %s AS item))"
                .formatted(
                        SqlLists.list(names.stream()
                                .map(name -> sql.member("item", name) + " AS " + name)
                                .toList()),
                        sql.rows(sql.elements(dialect.literal(rows))));
    }
}
