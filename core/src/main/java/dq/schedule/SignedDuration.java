package dq.schedule;

import static java.util.Objects.requireNonNull;

import dq.Words;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A duration that may be negative. Its days and months are calendar days and months.
 *
 * @param unit the smallest unit that the duration was written with
 */
record SignedDuration(Period calendar, Duration clock, ChronoUnit unit) {
    private static final Pattern PART = Pattern.compile("(\\d{1,8})(mo|[smhdw])");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS,
            "w",
            ChronoUnit.WEEKS,
            "mo",
            ChronoUnit.MONTHS);

    /** Parses text such as {@code -1d}, or throws {@link IllegalArgumentException} with a message for the user. */
    static SignedDuration parse(String text) {
        if (!text.matches("0|[+-]?(" + PART + ")+")) {
            throw new IllegalArgumentException(Words.quoted(text)
                    + " is no length of time; write a whole number and s, m, h, d, w or mo, as in -1d");
        }
        Period calendar = Period.ZERO;
        Duration clock = Duration.ZERO;
        ChronoUnit smallest = ChronoUnit.MONTHS;
        for (Matcher part = PART.matcher(text); part.find(); ) {
            int amount = Integer.parseInt(part.group(1));
            ChronoUnit unit = requireNonNull(UNITS.get(part.group(2)));
            switch (unit) {
                case MONTHS -> calendar = calendar.plusMonths(amount);
                case WEEKS -> calendar = calendar.plusDays(7L * amount);
                case DAYS -> calendar = calendar.plusDays(amount);
                default -> clock = clock.plus(amount, unit);
            }
            smallest = unit.compareTo(smallest) < 0 ? unit : smallest;
        }
        SignedDuration span = new SignedDuration(calendar, clock, smallest);
        return text.startsWith("-") ? span.negated() : span;
    }

    SignedDuration negated() {
        return new SignedDuration(calendar.negated(), clock.negated(), unit);
    }

    boolean isPositive() {
        return !calendar.isNegative() && !clock.isNegative() && !(calendar.isZero() && clock.isZero());
    }

    /** Rounds the time down to the start of this duration's unit. A week starts on Monday. */
    LocalDateTime floor(LocalDateTime time) {
        return switch (unit) {
            case MONTHS -> time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1);
            case WEEKS -> time.truncatedTo(ChronoUnit.DAYS).with(DayOfWeek.MONDAY);
            default -> time.truncatedTo(unit);
        };
    }

    LocalDateTime addTo(LocalDateTime time) {
        return time.plus(calendar).plus(clock);
    }
}
