package dq.engine;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Facts about all of a column's values, from decoding them or from their type. They never change a result. They let a
 * dialect omit checks that no value needs, which cost more to plan and run than the rest of a query.
 *
 * @param digits the size of the values if all are plain decimals, such as -12.50, and otherwise null
 */
public record ColumnStats(Set<Fact> facts, @Nullable Digits digits) implements Serializable {
    public static final ColumnStats UNKNOWN = new ColumnStats(Set.of(), null);

    /** What can hold for every value. */
    public enum Fact {
        /** It is up to 18 digits, without a sign or a leading zero. */
        INTEGER,
        /** It starts with a character above the digits, so it is no number or ISO time. */
        WORD,
        /** It is not an alternative spelling of a number, such as 2.50 or -0. */
        CANONICAL,
        /** It starts with an ASCII character from "!" to "}", so it is not blank. */
        VISIBLE,
        /** It does not start as a JSON object or array does. */
        SCALAR,
        /** It is a valid time like 2026-01-31T23:59:59.5Z, in microseconds at the finest. */
        TIMESTAMP
    }

    /** The most digits before and after the point. Whole numbers fit a BIGINT, and others a DECIMAL(18, scale). */
    public record Digits(int whole, int scale) implements Serializable {
        public static final int MAX_PRECISION = 18;
        private static final int MAX_SCALE = 10;

        /** Returns null if such numbers may be too long. */
        public static @Nullable Digits of(int whole, int scale) {
            return whole + scale <= MAX_PRECISION && scale <= MAX_SCALE ? new Digits(whole, scale) : null;
        }
    }

    public boolean all(Fact fact) {
        return facts.contains(fact);
    }

    /** Returns the facts that hold for both columns. */
    public ColumnStats and(ColumnStats other) {
        Set<Fact> both = EnumSet.allOf(Fact.class);
        both.retainAll(facts);
        both.retainAll(other.facts);
        return new ColumnStats(
                both,
                digits == null || other.digits == null
                        ? null
                        : Digits.of(
                                Math.max(digits.whole, other.digits.whole),
                                Math.max(digits.scale, other.digits.scale)));
    }

    /** Returns whether it is certain that no value is an ISO time, and that any number is within {@link #digits}. */
    public boolean plain() {
        return digits != null || all(Fact.WORD);
    }

    /** Returns the most digits that a number has after its point. The column must be {@linkplain #plain plain}. */
    public int scale() {
        return digits == null ? 0 : digits.scale;
    }
}
