package dq.stats;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * What a figure is expected to be in this run, allowing for the hour, the weekday and a trend.
 *
 * <p>Several values may be equally normal: after two quiet weeks, both the quiet level and the one before it are. So the
 * expectation runs from {@code low} to {@code high}, and chance adds to that on either side.
 *
 * @param spread the standard deviation of the earlier forecasts' errors
 * @param values how many earlier values were used
 */
public record Forecast(double low, double high, double spread, int values) {
    /** Forecasts from at least one earlier value. */
    public static Forecast of(Timeline<Double> past) {
        Timeline<Double> series = past.comparable();
        SeasonalFit fit = SeasonalFit.best(series);
        DoubleSummaryStatistics normal = DoubleStream.concat(
                        DoubleStream.of(fit.predicted(-1, SeasonalFit.RECENT), fit.predicted(-1, SeasonalFit.LONG)),
                        precedents(past, series, fit).stream().mapToDouble(value -> value))
                .summaryStatistics();
        return new Forecast(normal.getMin(), normal.getMax(), fit.spread(), series.size());
    }

    /** Returns the values from this hour or weekday while they are too few to tell a season from an incident. */
    private static List<Double> precedents(Timeline<Double> past, Timeline<Double> series, SeasonalFit fit) {
        if (series.isFrequent()) {
            return past.sameTimeOfDay().values();
        }
        Predicate<Timeline.Entry<Double>> sameDay =
                entry -> series.weekday(entry.epoch()) == series.weekday(series.now());
        return series.entries().stream().filter(sameDay).count() > (fit.season == SeasonalFit.Season.WEEKDAY ? 2 : 1)
                ? List.of()
                : series.sinceAccepted().entries().stream()
                        .filter(sameDay)
                        .map(Timeline.Entry::value)
                        .toList();
    }

    /**
     * Returns how many spreads an error exceeds, in either direction, with the given probability. That is more for a short
     * history, whose spread is itself uncertain.
     */
    public double spreads(double chance) {
        return -new TDistribution(null, Math.max(5, 0.7 * values)).inverseCumulativeProbability(chance / 2);
    }
}
