package dq.measure.cause;

import dq.Spelling;
import dq.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to numbers, or to times, which count in nanoseconds.
 *
 * @param amount the factor, the shift, or the unit that values are rounded or cut to
 */
record Arithmetic(Operation operation, BigDecimal amount, boolean times) implements Change {
    /** Where several explain the same values, the first is taken. */
    enum Operation {
        ROUND,
        CUT,
        SINGLE_PRECISION,
        POWER_OF_TEN,
        SHIFT,
        SCALE
    }

    private static final BigDecimal TWO = BigDecimal.valueOf(2);

    /** A double's arithmetic leaves noise in the digits after these. */
    private static final MathContext RELIABLE = new MathContext(12);

    private static final List<ChronoUnit> TIME_UNITS = List.of(
            ChronoUnit.MICROS,
            ChronoUnit.MILLIS,
            ChronoUnit.SECONDS,
            ChronoUnit.MINUTES,
            ChronoUnit.HOURS,
            ChronoUnit.DAYS);

    /** Returns the changes that would explain the pair. */
    static Stream<Change> candidates(ValuePair pair) {
        BigDecimal a = pair.before();
        BigDecimal b = pair.after();
        if (a == null || b == null) {
            return Stream.of();
        }
        List<Arithmetic> all = new ArrayList<>();
        BiConsumer<Operation, BigDecimal> add =
                (operation, amount) -> all.add(new Arithmetic(operation, amount.stripTrailingZeros(), pair.times()));
        int places = b.stripTrailingZeros().scale();
        List<BigDecimal> units = pair.times()
                ? TIME_UNITS.stream().map(Arithmetic::nanos).toList()
                : IntStream.range(places, places + 4)
                        .mapToObj(BigDecimal.ONE::movePointLeft)
                        .toList();
        units.forEach(
                unit -> Stream.of(Operation.ROUND, Operation.CUT).forEach(operation -> add.accept(operation, unit)));
        add.accept(Operation.SHIFT, isNoisy(b) ? b.round(RELIABLE).subtract(a.round(RELIABLE)) : b.subtract(a));
        if (!pair.times()) {
            add.accept(Operation.SINGLE_PRECISION, BigDecimal.ZERO);
        }
        for (int digits = 1; digits <= 6 && !pair.times() && a.signum() * b.signum() != 0; digits++) {
            BigDecimal factor = b.divide(a, new MathContext(digits)).stripTrailingZeros();
            if (factor.compareTo(BigDecimal.ONE) != 0) {
                add.accept(
                        factor.unscaledValue().abs().equals(BigInteger.ONE) ? Operation.POWER_OF_TEN : Operation.SCALE,
                        factor);
            }
        }
        return all.stream().distinct().filter(change -> change.fits(pair)).map(change -> change);
    }

    private static BigDecimal nanos(ChronoUnit unit) {
        return BigDecimal.valueOf(unit.getDuration().toNanos());
    }

    private static boolean isNoisy(BigDecimal number) {
        return number.scale() > 0 && number.precision() > RELIABLE.getPrecision();
    }

    @Override
    public boolean fits(ValuePair pair) {
        BigDecimal a = pair.before();
        BigDecimal b = pair.after();
        if (a == null || b == null || pair.times() != times) {
            return false;
        }
        BigDecimal noise = isNoisy(b) ? b.abs().movePointLeft(RELIABLE.getPrecision() - 1) : BigDecimal.ZERO;
        return switch (operation) {
            case ROUND -> a.subtract(b).abs().multiply(TWO).compareTo(amount) <= 0 && isWhole(b);
            case CUT ->
                a.subtract(b).abs().compareTo(amount) < 0
                        && (times ? b.compareTo(a) : b.abs().compareTo(a.abs())) < 0
                        && isWhole(b);
            case SINGLE_PRECISION ->
                a.floatValue() == b.floatValue() && (b.precision() <= 9 || b.doubleValue() == b.floatValue());
            case SHIFT -> a.add(amount).subtract(b).abs().compareTo(noise) <= 0;
            // The product may have been rounded to the target's last digit.
            case POWER_OF_TEN, SCALE ->
                b.signum() != 0
                        && a.multiply(amount)
                                        .subtract(b)
                                        .abs()
                                        .compareTo(b.ulp().divide(TWO).max(noise))
                                <= 0;
        };
    }

    @Override
    public boolean narrowlyMisses(ValuePair pair) {
        BigDecimal a = pair.before();
        BigDecimal b = pair.after();
        return (operation == Operation.ROUND || operation == Operation.CUT)
                && a != null
                && b != null
                && pair.times() == times
                && a.subtract(b).abs().compareTo(amount) < 0
                && !isWhole(b);
    }

    private boolean isWhole(BigDecimal number) {
        return number.remainder(amount).signum() == 0;
    }

    @Override
    public boolean isTelling() {
        return switch (operation) {
            case ROUND, CUT -> times || amount.scale() >= 0;
            case SINGLE_PRECISION, POWER_OF_TEN -> true;
            case SHIFT ->
                times
                        && amount.abs().compareTo(nanos(ChronoUnit.DAYS)) <= 0
                        && amount.remainder(nanos(ChronoUnit.HOURS)).signum() == 0;
            case SCALE -> false;
        };
    }

    @Override
    public boolean couldStrike(@Nullable String value) {
        BigDecimal number = times ? ValuePair.nanos(value, ValuePair.ISO) : ValuePair.number(value);
        if (number == null) {
            return value != null;
        }
        return switch (operation) {
            case ROUND, CUT -> !isWhole(number);
            case SINGLE_PRECISION -> number.stripTrailingZeros().precision() > 6;
            case POWER_OF_TEN, SCALE -> number.signum() != 0;
            case SHIFT -> true;
        };
    }

    @Override
    public String kind() {
        return switch (operation) {
            case ROUND, SINGLE_PRECISION -> "rounded";
            case CUT -> "truncated";
            case POWER_OF_TEN, SCALE -> "scaled";
            case SHIFT -> "shifted";
        };
    }

    @Override
    public String detail() {
        String unit = times
                ? "whole "
                        + Spelling.fold(TIME_UNITS.stream()
                                        .filter(each -> nanos(each).compareTo(amount) == 0)
                                        .findFirst()
                                        .map(ChronoUnit::name)
                                        .orElse(""))
                                .replaceFirst("^(mi(lli|cro))s$", "$1seconds")
                : amount.scale() > 0
                        ? Words.count(amount.scale(), "place")
                        : amount.scale() == 0 ? "whole numbers" : "multiples of " + Words.amount(amount);
        return switch (operation) {
            case ROUND -> "rounded to " + unit;
            case CUT -> "cut to " + unit;
            case SINGLE_PRECISION -> "rounded to a float's precision";
            case SHIFT ->
                times
                        ? duration(amount.abs()) + (amount.signum() > 0 ? " later" : " earlier")
                        : amount.abs().toPlainString() + (amount.signum() > 0 ? " more" : " less");
            case POWER_OF_TEN, SCALE ->
                amount.compareTo(BigDecimal.ONE.negate()) == 0
                        ? "negated"
                        : operation == Operation.POWER_OF_TEN && amount.scale() > 0
                                ? "divided by " + Words.amount(BigDecimal.ONE.divide(amount))
                                : "multiplied by " + Words.amount(amount);
        };
    }

    /** Writes a duration exactly, as in "5h30m". */
    static String duration(BigDecimal nanos) {
        StringBuilder text = new StringBuilder();
        BigDecimal rest = nanos;
        for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)) {
            BigDecimal[] parts = rest.divideAndRemainder(nanos(unit));
            text.append(
                    parts[0].signum() == 0
                            ? ""
                            : parts[0].toBigInteger()
                                    + Spelling.fold(unit.name().substring(0, 1)));
            rest = parts[1];
        }
        return text
                + (rest.signum() == 0
                        ? ""
                        : rest.movePointLeft(6).stripTrailingZeros().toPlainString() + "ms");
    }

    @Override
    public String accept(String column) {
        BigDecimal most = operation == Operation.ROUND ? amount.divide(TWO) : amount;
        String tolerance = switch (operation) {
            // A tolerance counts whole milliseconds.
            case ROUND, CUT -> times ? duration(most.max(nanos(ChronoUnit.MILLIS))) : most.toPlainString();
            case SINGLE_PRECISION -> "0.00002%";
            default -> "";
        };
        return tolerance.isEmpty() ? "" : "tolerance: {" + column + ": " + tolerance + "}";
    }
}
