package dq.measure.accuracy;

import dq.UsageException;
import dq.Words;
import dq.config.ColumnRef;
import dq.engine.Dialect;
import dq.engine.PairFunction;
import dq.engine.Table;
import dq.measure.MeasureContext;
import dq.measure.accuracy.ColumnMapping.Pair;
import dq.value.ColumnType;
import dq.value.Decimals;
import dq.value.Durations;
import dq.value.StoredType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How far two values may differ and still match.
 *
 * @param amount the greatest allowed difference, in nanoseconds if the values are times
 * @param relative whether the amount is a share of the source's value
 */
record Tolerance(BigDecimal amount, boolean ofTimes, boolean relative) implements PairFunction {
    /** Reads a number such as 0.01, a percentage, or a duration such as 5s. */
    static Tolerance parse(String text) {
        if (text.matches("\\d.*[smhdw]")) {
            return new Tolerance(
                    BigDecimal.valueOf(Durations.parse(text).toMillis()).movePointRight(6), true, false);
        }
        boolean percent = text.endsWith("%");
        return Decimals.parse(percent ? text.substring(0, text.length() - 1).strip() : text)
                .filter(number -> number.signum() >= 0)
                .map(number -> new Tolerance(percent ? number.movePointLeft(2) : number, false, percent))
                .orElseThrow(() -> new IllegalArgumentException(
                        "a tolerance is a number from 0 up, such as 0.01, a percentage, or a duration, such as 5s; not "
                                + Words.quoted(text)));
    }

    /** Returns the tolerance of a column that has none. Debezium's arithmetic can cost an interval one microsecond. */
    static @Nullable Tolerance implied(Pair pair) {
        return new ColumnType.Stored(StoredType.Scalar.INTERVAL)
                        .equals(pair.source().type())
                ? new Tolerance(BigDecimal.ONE, false, false)
                : null;
    }

    /**
     * Returns the column pair with the types under which this tolerance compares it.
     *
     * @throws UsageException if the column holds times and the tolerance is a number, or the other way round
     */
    Pair bind(Pair pair, ColumnRef named, Table source, MeasureContext context) {
        ColumnType type = pair.source().type();
        ColumnType.Time iso = new ColumnType.Time(TimeFormat.of(TimeFormat.Shape.EITHER));
        String text = pair.source().sql();
        Predicate<String> any = value -> context.any(source.relation(), value + " IS NOT NULL");
        boolean numbers = !(type instanceof ColumnType.Time) && any.test(context.dialect.number(text));
        boolean times =
                type instanceof ColumnType.Time || (!numbers && any.test(context.dialect.instant(text, iso.format())));
        if (ofTimes ? numbers : times) {
            throw new UsageException(named.location()
                    .says(
                            ofTimes
                                    ? named.name()
                                            + " holds numbers, so its tolerance is a number; if they are times, give their format under types"
                                    : named.name() + " holds times, so its tolerance is a duration, such as 5s"));
        }
        if (!numbers && !times && any.test(text)) {
            context.warnings.accept(
                    named.location()
                            .says(
                                    "the tolerance on " + named.name()
                                            + " has no effect, since none of its values is a number or a time; a format under types has times read"));
        }
        return ofTimes && !(type instanceof ColumnType.Time)
                ? new Pair(pair.source().typed(iso), pair.target().typed(iso)).normalized(pair.normalization())
                : pair;
    }

    /**
     * Returns a SQL condition that a source's and a target's comparable forms are within this tolerance. The comparable form of a time is the
     * letter "i" followed by its nanoseconds.
     */
    String holds(String form, String otherForm, Dialect dialect) {
        return relative
                ? dialect.apply(this, form, otherForm) + " IS NOT NULL"
                : dialect.within(digits(form), digits(otherForm), amount);
    }

    private String digits(String form) {
        return ofTimes ? "(CASE WHEN substr(%1$s, 1, 1) = 'i' THEN substr(%1$s, 2) END)".formatted(form) : form;
    }

    /**
     * Returns SQL for a whole number that differs by at most 1 between forms that are within this tolerance. A band is half
     * as wide again as the tolerance, which covers rounding. Values too large for that share the outermost band.
     */
    String band(String form, Dialect dialect) {
        if (relative && amount.doubleValue() >= 0.9) {
            return "0";
        }
        String number = "coalesce(%s, 0)".formatted(dialect.number(digits(form)));
        double width = 1.5 * (relative ? -Math.log1p(-amount.doubleValue()) : amount.doubleValue());
        width = Math.min(Math.max(width, 1e-6), 1e280);
        return "floor(least(greatest(%1$s, -%2$s), %2$s) / %3$s)"
                .formatted(
                        relative ? "ln(greatest(abs(%s), 1e-300))".formatted(number) : number,
                        "CAST('%s' AS DOUBLE)".formatted(width * 1e14),
                        "CAST('%s' AS DOUBLE)".formatted(width));
    }

    /** Returns a text if both values are numbers within this share of the first, and otherwise null. */
    @Override
    public @Nullable String apply(@Nullable String source, @Nullable String target) {
        return Optional.ofNullable(source)
                .flatMap(Decimals::parse)
                .flatMap(one -> Optional.ofNullable(target)
                        .flatMap(Decimals::parse)
                        .filter(other ->
                                one.subtract(other).abs().compareTo(one.abs().multiply(amount)) <= 0))
                .map(within -> "")
                .orElse(null);
    }
}
