package dq.measure.drift;

import dq.Words;
import dq.stats.Timeline;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** Compares the distribution of a column's numbers, or of its lengths, by the share that lies below each usual percentile. */
final class NumberDrift {
    private static final List<Integer> TESTED = List.of(50, 25, 75, 5, 95);

    /** A column that keeps moving is out of line if it jumps this many times as far as it usually does. */
    private static final int JUMP = 10;

    private record Sample(Percentiles percentiles, long size) {
        static Sample of(Function<ColumnSummary, Percentiles> part, ColumnSummary run) {
            return new Sample(part.apply(run), run.sampled() - (run.numbers().isEmpty() ? 0 : run.count(Trait.ZERO)));
        }
    }

    private final ColumnDrift column;
    private final List<ColumnSummary> latest;
    private final Sample now;
    private final Timeline<Sample> past;
    private final ShareTest test;

    NumberDrift(
            ColumnDrift column,
            Function<ColumnSummary, Percentiles> part,
            ColumnSummary now,
            Timeline<ColumnSummary> past,
            ShareTest test) {
        this.column = column;
        this.test = test;
        latest = List.of(now, past.values().get(0));
        this.now = Sample.of(part, now);
        this.past = past.map(run -> Optional.of(Sample.of(part, run)).filter(sample -> !sample.percentiles.isEmpty()));
    }

    /** Returns the median of a figure over the runs that say what is normal now. */
    static <T> double usual(Timeline<T> runs, ToDoubleFunction<T> figure) {
        return new Median()
                .evaluate(runs.sinceAccepted().latest(Timeline.MIN_LENGTH).values().stream()
                        .mapToDouble(figure)
                        .toArray());
    }

    Optional<Finding> finding(Finding.Kind kind, String unit, String usually) {
        if (now.percentiles.isEmpty() || past.size() == 0 || (unit.isEmpty() && isSerial(latest))) {
            return Optional.empty();
        }
        List<Sample> runs = past.values();
        double[] steps = IntStream.range(1, runs.size())
                .mapToDouble(i -> Math.abs(runs.get(i).percentiles.at(50)
                        - runs.get(i - 1).percentiles.at(50)))
                .sorted()
                .toArray();
        // An id, a counter or an exchange rate leaves its own range in every few runs, so only the size of its step
        // tells.
        if (steps.length > 0
                && steps[steps.length * 2 / 3]
                        > usual(past, run -> run.percentiles.at(75) - run.percentiles.at(25)) / 2) {
            double nearest = runs.stream()
                    .limit(2)
                    .mapToDouble(run -> Math.abs(now.percentiles.at(50) - run.percentiles.at(50)))
                    .min()
                    .orElseThrow();
            return nearest > JUMP * steps[(steps.length - 1) * 9 / 10]
                    ? Optional.of(column.finding(kind, median(unit, usually), bars()))
                    : Optional.empty();
        }
        record Moved(String bound, ShareTest.Move move) {}
        List<Moved> moves = new ArrayList<>();
        for (double cut : TESTED.stream()
                .map(percent -> usual(past, run -> run.percentiles.at(percent)))
                .distinct()
                .toList()) {
            BiConsumer<String, DoublePredicate> compare = (words, bound) -> {
                Function<Sample, ShareTest.Share> share =
                        run -> new ShareTest.Share(run.percentiles.share(bound), run.size);
                test.moved(share.apply(now), past.map(share.andThen(Optional::of)), Percentiles.STEP)
                        .ifPresent(move -> moves.add(new Moved(
                                (unit.isEmpty() && latest.get(0).count(Trait.ZERO) > 0
                                                ? "of those that are not 0 "
                                                : "")
                                        + words
                                        + amount(cut)
                                        + unit,
                                move)));
            };
            compare.accept("are at most ", number -> number <= cut);
            compare.accept("are under ", number -> number < cut);
        }
        double middle = now.percentiles.at(50);
        boolean shifted = middle < usual(past, run -> run.percentiles.at(30))
                || middle > usual(past, run -> run.percentiles.at(70));
        return moves.stream()
                .max(Comparator.comparingDouble(moved -> moved.move.size()))
                .map(most -> column.finding(
                        kind, shifted ? median(unit, usually) : most.move.describe(most.bound, usually), bars()));
    }

    /** Returns whether the numbers are ids, epoch times or dates such as 20260131. Those differ between two files, and that is no drift. */
    static boolean isSerial(List<ColumnSummary> latest) {
        List<ColumnSummary> integers = latest.stream()
                .filter(run -> run.count(Trait.DOT) == 0 && !run.numbers().isEmpty())
                .toList();
        return integers.size() == latest.size()
                && (integers.stream()
                                .anyMatch(run -> run.repeats() == 0
                                        && run.numbers().at(99) - run.numbers().at(1) <= 10.0 * run.rows())
                        || integers.stream()
                                .allMatch(run -> run.numbers().at(1) > 19_900_000
                                        && run.numbers().at(99) < 21_000_000)
                        || DoubleStream.of(1e9, 1e12)
                                .anyMatch(scale -> integers.stream()
                                        .allMatch(run -> run.numbers().at(1) >= scale
                                                && run.numbers().at(99) < 3 * scale)));
    }

    private String median(String unit, String usually) {
        double[] medians = past.sinceAccepted().latest(Timeline.MIN_LENGTH).values().stream()
                .mapToDouble(run -> run.percentiles.at(50))
                .sorted()
                .toArray();
        double middle = now.percentiles.at(50);
        double usual = usual(past, run -> run.percentiles.at(50));
        // Earlier runs with the same fault are no part of what is usual.
        DoubleSummaryStatistics normal = DoubleStream.of(medians)
                .filter(median -> Math.abs(median - usual) <= Math.abs(middle - usual) / 2)
                .summaryStatistics();
        String low = amount(normal.getCount() == 0 ? usual : normal.getMin());
        String high = amount(normal.getCount() == 0 ? usual : normal.getMax());
        double ratio = middle / usual;
        double times = Math.max(ratio, 1 / ratio);
        double power = Math.pow(10, Math.rint(Math.log10(times)));
        boolean zeros = unit.isEmpty()
                && 20 * latest.get(0).count(Trait.ZERO) > latest.get(0).sampled();
        return (zeros ? "median without zeros " : "median ") + amount(middle) + unit + ", " + usually + " " + low
                + (low.equals(high) ? "" : " to " + high)
                + (ratio > 0 && Double.isFinite(times) && times >= 2
                        ? " ("
                                + Words.amount(BigDecimal.valueOf(Math.abs(times / power - 1) < 0.15 ? power : times)
                                        .round(new MathContext(2)))
                                + " times as " + (ratio > 1 ? "large)" : "small)")
                        : "");
    }

    private static String amount(double number) {
        return Words.amount(BigDecimal.valueOf(number)
                .round(new MathContext(
                        Math.abs(number) < 1000 ? 3 : Math.max(4, (int) Math.log10(Math.abs(number)) + 1))));
    }

    /** Divides the numbers at percentiles of both distributions, so that each shows however far apart they lie. */
    private List<Finding.Bar> bars() {
        List<Double> edges = Stream.of(5, 25, 50, 75, 95)
                .flatMap(percent ->
                        Stream.of(usual(past, run -> run.percentiles.at(percent)), now.percentiles.at(percent)))
                .sorted()
                .collect(Collectors.toMap(NumberDrift::amount, edge -> edge, (first, same) -> same, LinkedHashMap::new))
                .values()
                .stream()
                .toList();
        return IntStream.rangeClosed(0, edges.size())
                .mapToObj(i -> {
                    double from = i == 0 ? Double.NEGATIVE_INFINITY : edges.get(i - 1);
                    double to = i == edges.size() ? Double.POSITIVE_INFINITY : edges.get(i);
                    ToDoubleFunction<Sample> share = run -> run.percentiles.share(number -> number <= to)
                            - run.percentiles.share(number -> number <= from);
                    return new Finding.Bar(
                            i == 0
                                    ? "up to " + amount(to)
                                    : i == edges.size() ? "over " + amount(from) : amount(from) + " to " + amount(to),
                            usual(past, share),
                            share.applyAsDouble(now));
                })
                .toList();
    }
}
