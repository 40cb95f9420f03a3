package dq.measure.drift;

import dq.result.Metric;
import dq.result.Metrics;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** The percentiles 1 to 99 of some numbers, or none if there were no numbers. */
record Percentiles(List<Double> cuts) {
    /** How far apart {@link #share} can put two shares that are all but equal. */
    static final double STEP = 0.01;

    static Percentiles of(double[] numbers) {
        Percentile all = new Percentile().withEstimationType(Percentile.EstimationType.R_1);
        all.setData(numbers);
        return new Percentiles(IntStream.range(1, numbers.length == 0 ? 1 : 100)
                .mapToObj(percent -> BigDecimal.valueOf(all.evaluate(percent))
                        .round(new MathContext(10))
                        .doubleValue())
                .toList());
    }

    boolean isEmpty() {
        return cuts.isEmpty();
    }

    double at(int percent) {
        return cuts.get(percent - 1);
    }

    /** Returns the share of the numbers that meet a bound, such as "at most 5". */
    double share(DoublePredicate bound) {
        int below = 0;
        for (int above = cuts.size(); below < above; ) {
            int middle = (below + above) / 2;
            if (bound.test(cuts.get(middle))) {
                below = middle + 1;
            } else {
                above = middle;
            }
        }
        return (below + 0.5) * STEP;
    }

    Metric json() {
        return new Metric.Series(
                cuts.stream().map(cut -> Metric.of(cut.doubleValue())).toList());
    }

    static Percentiles read(Metrics json, String name) {
        return new Percentiles(
                json.entries().get(name) instanceof Metric.Series series
                        ? series.items().stream()
                                .map(cut -> ((Metric.Amount) cut).value().doubleValue())
                                .toList()
                        : List.of());
    }
}
