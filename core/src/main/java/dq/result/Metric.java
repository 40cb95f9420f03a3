package dq.result;

import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One value in a measure's result. */
public sealed interface Metric
        permits Metric.Amount, Metric.Text, Metric.Flag, Metric.Undefined, Metric.Series, Metrics {
    Metric UNDEFINED = new Undefined();

    record Amount(BigDecimal value) implements Metric {
        /** The small counts, which a result with many groups has over and over. */
        private static final List<Amount> SMALL = IntStream.range(0, 256)
                .mapToObj(count -> new Amount(BigDecimal.valueOf(count)))
                .toList();

        /** Returns plain digits, or scientific notation if there would be very many zeros. */
        @Override
        public String toString() {
            BigDecimal stripped = value.stripTrailingZeros();
            return Math.abs(stripped.scale()) > 40 ? stripped.toString() : stripped.toPlainString();
        }
    }

    record Text(String value) implements Metric {
        @Override
        public String toString() {
            return value;
        }
    }

    record Flag(boolean value) implements Metric {}

    record Undefined() implements Metric {}

    record Series(List<Metric> items) implements Metric {}

    static Metric of(long value) {
        return value >= 0 && value < Amount.SMALL.size()
                ? Amount.SMALL.get((int) value)
                : new Amount(BigDecimal.valueOf(value));
    }

    /** Returns the value as a metric, which is undefined if the value is not finite, as after a division by zero. */
    static Metric of(double value) {
        return Double.isFinite(value) ? new Amount(Decimals.shortest(value)) : UNDEFINED;
    }

    static Metric of(@Nullable BigDecimal value) {
        return value == null ? UNDEFINED : new Amount(value);
    }

    static Metric of(@Nullable String value) {
        return value == null ? UNDEFINED : new Text(value);
    }

    static Metric ofTexts(List<String> texts) {
        return new Series(texts.stream().<Metric>map(Text::new).toList());
    }
}
