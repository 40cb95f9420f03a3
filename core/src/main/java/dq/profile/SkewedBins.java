package dq.profile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dq.engine.Engine;
import dq.engine.Row;
import dq.measure.SqlLists;
import dq.result.Metric;
import java.math.BigDecimal;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses other bins for numbers that equal bins would pile into one bar. It tries bins that grow with the numbers, with
 * a bar for exactly 0, and equal bins that leave the outliers to a bar at each end.
 *
 * @param numbers a relation with the column {@code x}
 * @param whole whether all numbers are integers
 */
record SkewedBins(Engine engine, String numbers, BigDecimal least, BigDecimal greatest, boolean whole) {
    /** A bar with more than this share of the numbers hides their shape. */
    private static final double CROWDED = 0.6;

    static List<Histogram.Bar> improving(
            List<Histogram.Bar> equal,
            Engine engine,
            String numbers,
            BigDecimal least,
            BigDecimal greatest,
            boolean whole) {
        if (crowding(equal) <= CROWDED) {
            return equal;
        }
        SkewedBins bins = new SkewedBins(engine, numbers, least, greatest, whole);
        Row row = ScalarQueries.one(
                engine,
                "SELECT min(CASE WHEN x <> 0 THEN abs(x) END), %s FROM %s"
                        .formatted(
                                SqlLists.list(engine.dialect().estimatedQuantiles("x", List.of(0.02, 0.98))), numbers));
        List<Histogram.Bar> growing = bins.growing(requireNonNull(row.decimal(0)));
        return crowding(growing) <= CROWDED || !Histogram.isSpread(row.decimal(1), row.decimal(2))
                ? growing
                : bins.trimmed(requireNonNull(row.decimal(1)), requireNonNull(row.decimal(2)));
    }

    /** Returns the share of the fullest bar that stands for a range. */
    private static double crowding(List<Histogram.Bar> bars) {
        return bars.stream()
                        .filter(bar -> !bar.from().equals(bar.to()))
                        .mapToLong(Histogram.Bar::count)
                        .max()
                        .orElse(0)
                / (double) bars.stream().mapToLong(Histogram.Bar::count).sum();
    }

    private List<Histogram.Bar> growing(BigDecimal smallest) {
        int from = smallest.precision() - smallest.scale() - 1;
        BigDecimal largest = least.abs().max(greatest.abs());
        int powers = largest.precision() - largest.scale() - from;
        int room = least.signum() < 0 && greatest.signum() > 0 ? Histogram.MAX_STEPS / 2 : Histogram.MAX_STEPS;
        int stride = (powers + room - 1) / room;
        NavigableSet<BigDecimal> edges = new TreeSet<>();
        for (int power = from; power < from + powers + stride; power += stride) {
            for (int digit : 3 * powers <= room ? List.of(1, 2, 5) : List.of(1)) {
                edges.add(BigDecimal.valueOf(digit, -power));
                edges.add(BigDecimal.valueOf(-digit, -power));
            }
        }
        edges.add(BigDecimal.ZERO);
        BigDecimal first = requireNonNullElse(edges.floor(least), least);
        return counted(List.copyOf(edges.subSet(first, true, requireNonNull(edges.higher(greatest)), true)), true);
    }

    private List<Histogram.Bar> trimmed(BigDecimal low, BigDecimal high) {
        BigDecimal width = Histogram.roundWidth(low, high, whole ? BigDecimal.ONE : BigDecimal.ZERO);
        NavigableSet<BigDecimal> edges = new TreeSet<>(Stream.iterate(
                        Histogram.floor(low, width).multiply(width),
                        edge -> edge.compareTo(high.add(width)) <= 0,
                        width::add)
                .toList());
        edges.add(Histogram.floor(least, width).multiply(width));
        edges.add(Histogram.floor(greatest, width).multiply(width).add(width));
        return counted(List.copyOf(edges), false);
    }

    /** Counts the numbers between the edges. With growing bins, nothing but 0 lies between 0 and the next edge. */
    private List<Histogram.Bar> counted(List<BigDecimal> edges, boolean growing) {
        IntFunction<String> label = i -> new Metric.Amount(edges.get(i)).toString();
        Row row = ScalarQueries.one(
                engine,
                "SELECT %s FROM %s"
                        .formatted(
                                edges.stream()
                                        .map(edge -> SqlLists.countIf("x < CAST('%s' AS DOUBLE)".formatted(edge)))
                                        .collect(joining(", ")),
                                numbers));
        return IntStream.range(0, edges.size() - 1)
                .mapToObj(i -> new Histogram.Bar(
                        label.apply(i),
                        label.apply(growing && edges.get(i).signum() == 0 ? i : i + 1),
                        row.count(i + 1) - row.count(i)))
                .toList();
    }
}
