package dq.stats;

import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * A series taken apart into a level, a trend and an effect for each kind of day. Every part is a median, so a holiday or
 * an outage moves none of them. Values are numbered from the latest, and the one to predict has the number -1.
 */
final class SeasonalFit {
    /** The level is the median of this many values, so a change becomes normal once it has lasted for four. */
    static final int RECENT = 7;

    static final int LONG = 28;

    /** Which days are alike. A finer season must predict clearly better to be chosen. */
    enum Season {
        NONE(1),
        WEEKEND(1.1),
        WEEKDAY(1.2);

        private final double penalty;

        Season(double penalty) {
            this.penalty = penalty;
        }

        int slot(DayOfWeek day) {
            return this == WEEKDAY ? day.getValue() : this == WEEKEND && day.compareTo(DayOfWeek.FRIDAY) > 0 ? 1 : 0;
        }
    }

    final Season season;

    /** The change from one value to the next. */
    final double slope;

    private final Timeline<Double> series;
    private final int size;
    private final int[] slots;
    private final double[] effects;

    /** How far off each value's prediction would have been. The oldest value has none. */
    private final double[] errors;

    private SeasonalFit(Timeline<Double> series, Season season, boolean trend) {
        this.series = series;
        this.season = season;
        size = series.size();
        slots = IntStream.range(-1, size)
                .map(i -> season.slot(series.weekday(
                        i < 0 ? series.now() : series.entries().get(i).epoch())))
                .toArray();
        effects = new double[size + 1];
        for (int pass = 0; pass < 2 && season != Season.NONE; pass++) {
            estimateEffects();
        }
        slope = !trend
                ? 0
                : median(IntStream.range(0, Math.min(size, LONG))
                        .boxed()
                        .flatMapToDouble(older -> IntStream.range(0, older)
                                .mapToDouble(newer -> (adjusted(newer) - adjusted(older)) / (older - newer))));
        errors = IntStream.range(0, size - 1)
                .mapToDouble(i -> Math.abs(value(i) - predicted(i, RECENT)))
                .toArray();
    }

    /** Returns the fit that would have predicted the series best. */
    static SeasonalFit best(Timeline<Double> series) {
        return Stream.of(Season.values())
                .filter(season -> season == Season.NONE || !series.isFrequent())
                .flatMap(season ->
                        Stream.of(new SeasonalFit(series, season, false), new SeasonalFit(series, season, true)))
                .min(Comparator.comparingDouble(
                        fit -> DoubleStream.of(fit.errors).sum() * fit.season.penalty * (fit.slope == 0 ? 1 : 1.1)))
                .orElseThrow();
    }

    /** A value's own effect comes from the other values of its kind of day. Otherwise it would predict itself. */
    private void estimateEffects() {
        double[] deviations = IntStream.range(0, size)
                .mapToDouble(i -> {
                    int from = Math.max(0, Math.min(i - RECENT / 2, size - RECENT));
                    return value(i)
                            - median(IntStream.range(from, Math.min(size, from + RECENT))
                                    .mapToDouble(this::adjusted));
                })
                .toArray();
        Arrays.setAll(
                effects,
                at -> median(IntStream.range(0, size)
                        .filter(i -> i + 1 != at && slots[i + 1] == slots[at])
                        .mapToDouble(i -> deviations[i])));
    }

    private double value(int i) {
        return series.entries().get(i).value();
    }

    private double adjusted(int i) {
        return value(i) - effects[i + 1];
    }

    /** Predicts a value from some of those before it, going back no further than an accepted one. */
    double predicted(int at, int from) {
        int end = at + 1;
        while (end < Math.min(size - 1, at + from) && !series.entries().get(end).accepted()) {
            end++;
        }
        return effects[at + 1]
                + median(IntStream.rangeClosed(at + 1, end).mapToDouble(i -> adjusted(i) + slope * (i - at)));
    }

    /**
     * Returns the standard deviation of the errors, without incidents. Weekends often vary more, so they do not count for a
     * working day, and a kind of day that varies more than the rest has its own.
     */
    double spread() {
        IntPredicate weekend = i -> Season.WEEKEND.slot(series.weekday(
                        i < 0 ? series.now() : series.entries().get(i).epoch()))
                == 1;
        double[] sorted = IntStream.range(0, errors.length)
                .filter(i -> season == Season.NONE || weekend.test(-1) || !weekend.test(i))
                .mapToDouble(i -> errors[i])
                .sorted()
                .toArray();
        if (sorted.length == 0) {
            return 0;
        }
        // Of normal errors, half are within 0.6745 standard deviations, and four fifths within 1.2816.
        double rough = Math.max(median(DoubleStream.of(sorted)) / 0.6745, sorted[(sorted.length - 1) * 4 / 5] / 1.2816);
        double[] own = IntStream.range(0, errors.length)
                .filter(i -> slots[i + 1] == slots[0])
                .mapToDouble(i -> errors[i])
                .toArray();
        return Math.max(
                Math.sqrt(DoubleStream.of(sorted)
                        .filter(error -> error <= 4 * rough)
                        .map(error -> error * error)
                        .average()
                        .orElse(0)),
                season == Season.NONE || own.length < 4 ? 0 : median(DoubleStream.of(own)) / 0.6745);
    }

    static double median(DoubleStream values) {
        double[] all = values.toArray();
        return all.length == 0 ? 0 : new Median().evaluate(all);
    }
}
