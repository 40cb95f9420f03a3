package dq.measure.cause;

import static java.util.Objects.requireNonNullElse;

import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.PairFunction;
import dq.value.Leaves;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far apart two numbers, or two times, are. It gives the tolerance that would accept a change that has no rule.
 *
 * @param path the nested field to compare, or "" for the whole value
 */
record Distance(String path, boolean times, TimeFormat sourceFormat, TimeFormat targetFormat) implements PairFunction {
    private static final BigDecimal SECOND =
            BigDecimal.valueOf(Duration.ofSeconds(1).toNanos());

    /**
     * The greatest distance among some pairs, as a rule file would write it.
     *
     * @param slight whether it is small enough to suggest as a tolerance: a minute, or a hundredth of the largest value
     */
    record Greatest(String amount, boolean slight) {}

    /** Returns the distance, in nanoseconds for times, or null unless a tolerance could compare the values. */
    @Override
    public @Nullable String apply(@Nullable String source, @Nullable String target) {
        Leaves.Difference values = Leaves.differences(source, target).get(path);
        BigDecimal one = values == null ? null : read(values.source(), sourceFormat);
        BigDecimal other = values == null ? null : read(values.target(), targetFormat);
        return one == null || other == null ? null : one.subtract(other).abs().toString();
    }

    private @Nullable BigDecimal read(@Nullable String text, TimeFormat format) {
        Instant time = times && text != null ? format.read(text) : null;
        return !times ? ValuePair.number(text) : time == null ? null : new BigDecimal(TimeFormat.nanos(time));
    }

    /** Has the engine measure the pairs {@code a, b} of a relation. The result is empty if any pair has no distance. */
    Optional<Greatest> greatest(Engine engine, String pairs) {
        Dialect dialect = engine.dialect();
        List<Greatest> found = new ArrayList<>();
        engine.query(
                "SELECT count(*) - count(d), max(CAST(d AS DOUBLE)), max(abs(%s)) FROM (SELECT a, %s AS d FROM %s)"
                        .formatted(dialect.number("a"), dialect.apply(this, "a", "b"), pairs),
                row -> {
                    BigDecimal most = row.decimal(1);
                    if (row.count(0) == 0 && most != null) {
                        found.add(roundedUp(most, requireNonNullElse(row.decimal(2), BigDecimal.ZERO)));
                    }
                });
        return found.stream().findFirst();
    }

    private Greatest roundedUp(BigDecimal distance, BigDecimal largest) {
        if (!times) {
            return new Greatest(
                    distance.round(new MathContext(2, RoundingMode.UP))
                            .stripTrailingZeros()
                            .toPlainString(),
                    distance.movePointRight(2).compareTo(largest) <= 0);
        }
        BigDecimal whole = distance.setScale(distance.compareTo(SECOND) < 0 ? -6 : -9, RoundingMode.UP);
        return new Greatest(
                whole.signum() == 0 ? "0s" : Arithmetic.duration(whole),
                whole.compareTo(SECOND.multiply(BigDecimal.valueOf(60))) <= 0);
    }
}
