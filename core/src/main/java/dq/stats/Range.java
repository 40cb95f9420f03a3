package dq.stats;

import dq.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/** The values that are expected of a metric, both ends included. */
public record Range(BigDecimal low, BigDecimal high) {
    /** Tolerances as fractions of the expected value. Without them, any change in a constant series is an anomaly. */
    private static final double COUNT_TOLERANCE = 0.05;

    private static final double OTHER_TOLERANCE = 0.001;

    /** Smaller counts vary by an amount, and not by a factor. */
    private static final int LARGE_COUNT = 20;

    /** Returns the range that a healthy value leaves only with the given probability. */
    public static Range expected(Timeline<BigDecimal> past, boolean count, double chance) {
        double[] values = past.comparable().values().stream()
                .mapToDouble(BigDecimal::doubleValue)
                .toArray();
        double usual = SeasonalFit.median(DoubleStream.of(values));
        // Seasons and growth multiply, so a metric that is always positive is modelled by its logarithm.
        boolean log = DoubleStream.of(values).allMatch(value -> value > 0) && (!count || usual >= LARGE_COUNT);
        DoubleUnaryOperator back = value -> log ? Math.exp(value) : value;
        Forecast forecast =
                Forecast.of(past.map(value -> Optional.of(log ? Math.log(value.doubleValue()) : value.doubleValue())
                        .filter(Double::isFinite)));
        double low = back.applyAsDouble(forecast.low());
        double high = back.applyAsDouble(forecast.high());
        // By Poisson's law, the count of a quiet day varies by a larger share than that of a usual day.
        double quiet = log && count ? Math.sqrt(Math.max(0, 1 / high - 1 / usual)) : 0;
        double reach = forecast.spreads(chance) * Math.hypot(forecast.spread(), quiet);
        double tolerance = count ? COUNT_TOLERANCE : OTHER_TOLERANCE;
        return new Range(
                        decimal(Math.min(back.applyAsDouble(forecast.low() - reach), low - tolerance * Math.abs(low))),
                        decimal(Math.max(
                                back.applyAsDouble(forecast.high() + reach), high + tolerance * Math.abs(high))))
                .narrowed(count);
    }

    private static BigDecimal decimal(double value) {
        return BigDecimal.valueOf(Math.max(-1e300, Math.min(1e300, value)))
                .round(new MathContext(12))
                .stripTrailingZeros();
    }

    /** Returns the range with whole numbers as its ends, if the metric is a count. */
    public Range narrowed(boolean count) {
        BigDecimal least = low.setScale(0, RoundingMode.CEILING);
        BigDecimal most = high.setScale(0, RoundingMode.FLOOR);
        return count ? new Range(least.min(most), most.max(least)) : this;
    }

    public boolean contains(BigDecimal value) {
        return value.compareTo(low) >= 0 && value.compareTo(high) <= 0;
    }

    /** Describes the range. Its negative part is left out, since that says nothing about a value that is too high. */
    public String describe(BigDecimal value) {
        BigDecimal least = value.signum() >= 0 && high.signum() >= 0 ? low.max(BigDecimal.ZERO) : low;
        return Words.amount(least) + (least.compareTo(high) == 0 ? "" : " to " + Words.amount(high));
    }
}
