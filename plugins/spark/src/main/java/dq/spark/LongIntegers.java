package dq.spark;

import java.math.BigInteger;
import java.util.function.BinaryOperator;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.expressions.Aggregator;
import org.jspecify.annotations.Nullable;

/**
 * Computes the {@code min}, {@code max} or {@code sum} of integers of any length. It works on text, because Spark's
 * decimals hold at most 38 digits.
 */
final class LongIntegers extends Aggregator<String, String, @Nullable String> {
    private static final String NONE = "";

    private final String function;

    LongIntegers(String function) {
        this.function = function;
    }

    @Override
    public String zero() {
        return NONE;
    }

    @Override
    public String reduce(String soFar, String integer) {
        return merge(soFar, integer);
    }

    @Override
    public String merge(String one, String other) {
        if (one.equals(NONE) || other.equals(NONE)) {
            return one + other;
        }
        BinaryOperator<BigInteger> fold = switch (function) {
            case "min" -> BigInteger::min;
            case "max" -> BigInteger::max;
            default -> BigInteger::add;
        };
        return fold.apply(new BigInteger(one), new BigInteger(other)).toString();
    }

    @Override
    public @Nullable String finish(String all) {
        return all.equals(NONE) ? null : all;
    }

    @Override
    public Encoder<String> bufferEncoder() {
        return Encoders.STRING();
    }

    @Override
    public Encoder<String> outputEncoder() {
        return Encoders.STRING();
    }
}
