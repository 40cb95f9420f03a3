package dq.measure.cause;

import dq.Spelling;
import dq.Words;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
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
        ROUND_UP,
        FIRST_OF_MONTH,
        DAY_FOR_MONTH,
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
        units.forEach(unit -> Stream.of(Operation.ROUND, Operation.CUT, Operation.ROUND_UP)
                .forEach(operation -> add.accept(operation, unit)));
        add.accept(Operation.SHIFT, isNoisy(b) ? b.round(RELIABLE).subtract(a.round(RELIABLE)) : b.subtract(a));
        (pair.times()
                        ? List.of(Operation.FIRST_OF_MONTH, Operation.DAY_FOR_MONTH)
                        : List.of(Operation.SINGLE_PRECISION))
                .forEach(operation -> add.accept(operation, BigDecimal.ZERO));
        // A factor near 1 would explain any change in the last digit.
        boolean far = a.subtract(b).abs().compareTo(b.ulp().multiply(TWO)) >= 0;
        for (int digits = 1; digits <= 6 && far && !pair.times() && a.signum() * b.signum() != 0; digits++) {
            // A divisor such as 25.4 is short where its factor is not.
            for (BigDecimal factor : List.of(
                    b.divide(a, new MathContext(digits)),
                    BigDecimal.ONE.divide(a.divide(b, new MathContext(digits)), MathContext.DECIMAL64))) {
                if (factor.compareTo(BigDecimal.ONE) != 0) {
                    add.accept(
                            factor.stripTrailingZeros().unscaledValue().abs().equals(BigInteger.ONE)
                                    ? Operation.POWER_OF_TEN
                                    : Operation.SCALE,
                            factor);
                }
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
            case ROUND_UP -> b.compareTo(a) > 0 && b.subtract(a).compareTo(amount) < 0 && isWhole(b);
            case FIRST_OF_MONTH -> time(b).equals(firstOfMonth(a));
            case DAY_FOR_MONTH ->
                time(a).getDayOfMonth() <= 12
                        && time(b).equals(time(a).withDayOfMonth(time(a).getMonthValue())
                                .withMonth(time(a).getDayOfMonth()));
            case SINGLE_PRECISION ->
                a.floatValue() == b.floatValue() && (b.precision() <= 9 || b.doubleValue() == b.floatValue());
            case SHIFT -> a.add(amount).subtract(b).abs().compareTo(noise) <= 0;
            // The product may have been rounded or cut to the target's last digit.
            case POWER_OF_TEN, SCALE ->
                b.signum() != 0
                        && a.multiply(amount)
                                        .subtract(b)
                                        .abs()
                                        .compareTo(b.ulp().max(noise))
                                < 0;
        };
    }

    @Override
    public boolean narrowlyMisses(ValuePair pair) {
        BigDecimal a = pair.before();
        BigDecimal b = pair.after();
        return EnumSet.of(Operation.ROUND, Operation.CUT, Operation.ROUND_UP).contains(operation)
                && a != null
                && b != null
                && pair.times() == times
                && a.subtract(b).abs().compareTo(amount) < 0
                && !isWhole(b);
    }

    private static LocalDateTime time(BigDecimal nanos) {
        return LocalDateTime.ofInstant(TimeFormat.ofNanos(nanos.toBigInteger()), ZoneOffset.UTC);
    }

    private static LocalDateTime firstOfMonth(BigDecimal nanos) {
        return time(nanos).toLocalDate().withDayOfMonth(1).atStartOfDay();
    }

    private boolean isWhole(BigDecimal number) {
        return number.remainder(amount).signum() == 0;
    }

    @Override
    public boolean isTelling() {
        return switch (operation) {
            case ROUND, CUT -> times || amount.scale() >= 0;
            case SINGLE_PRECISION, POWER_OF_TEN, DAY_FOR_MONTH -> true;
            case SHIFT ->
                times
                        && amount.abs().compareTo(nanos(ChronoUnit.DAYS)) <= 0
                        && amount.remainder(nanos(ChronoUnit.HOURS)).signum() == 0;
            case SCALE, ROUND_UP, FIRST_OF_MONTH -> false;
        };
    }

    @Override
    public boolean couldStrike(@Nullable String value) {
        BigDecimal number = times ? ValuePair.nanos(value, ValuePair.ISO) : ValuePair.number(value);
        if (number == null) {
            return value != null;
        }
        return switch (operation) {
            case ROUND, CUT, ROUND_UP -> !isWhole(number);
            case FIRST_OF_MONTH -> !time(number).equals(firstOfMonth(number));
            case DAY_FOR_MONTH ->
                time(number).getDayOfMonth() <= 12
                        && time(number).getDayOfMonth() != time(number).getMonthValue();
            case SINGLE_PRECISION -> number.stripTrailingZeros().precision() > 6;
            case POWER_OF_TEN, SCALE -> number.signum() != 0;
            case SHIFT -> true;
        };
    }

    @Override
    public String kind() {
        return switch (operation) {
            case ROUND, ROUND_UP, SINGLE_PRECISION -> "rounded";
            case CUT, FIRST_OF_MONTH -> "truncated";
            case DAY_FOR_MONTH -> "other";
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
            case ROUND_UP -> "rounded up to " + unit;
            case FIRST_OF_MONTH -> "cut to the first of the month";
            case DAY_FOR_MONTH -> "written with day and month swapped";
            case SINGLE_PRECISION -> "rounded to a float's precision";
            case SHIFT ->
                times
                        ? duration(amount.abs()) + (amount.signum() > 0 ? " later" : " earlier")
                        : amount.abs().toPlainString() + (amount.signum() > 0 ? " more" : " less");
            case POWER_OF_TEN, SCALE ->
                amount.compareTo(BigDecimal.ONE.negate()) == 0
                        ? "negated"
                        : amount.precision() > 6 || (operation == Operation.POWER_OF_TEN && amount.scale() > 0)
                                ? "divided by "
                                        + Words.amount(BigDecimal.ONE
                                                .divide(amount, RELIABLE)
                                                .stripTrailingZeros())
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
            case ROUND, CUT, ROUND_UP -> times ? duration(most.max(nanos(ChronoUnit.MILLIS))) : most.toPlainString();
            case SINGLE_PRECISION -> "0.00002%";
            default -> "";
        };
        return tolerance.isEmpty() ? "" : "tolerance: {" + column + ": " + tolerance + "}";
    }
}
