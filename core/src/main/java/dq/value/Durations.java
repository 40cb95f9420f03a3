package dq.value;

import dq.Words;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats durations as users write them: {@code 500ms}, {@code 90s}, {@code 1h30m}, {@code 2d}. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("\\G\\s*(\\d{1,12}(?:\\.\\d{1,9})?)\\s*(ms|s|m|h|d|w)");
    private static final List<Unit> UNITS = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1000),
            new Unit("ms", 1));
    private static final BigDecimal MAX_MILLIS =
            BigDecimal.valueOf(Duration.ofDays(36_525).toMillis());

    private record Unit(String symbol, long millis) {}

    private Durations() {}

    /**
     * Reads a duration of whole milliseconds, up to a hundred years.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Duration parse(String text) {
        Matcher part = PART.matcher(text);
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        while (part.find()) {
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(millis(part.group(2)))));
            end = part.end();
        }
        if (end == 0
                || end < text.length()
                || millis.compareTo(MAX_MILLIS) > 0
                || millis.stripTrailingZeros().scale() > 0) {
            throw new IllegalArgumentException(Words.quoted(text)
                    + " is no duration; write a number and a unit, such as 500ms, 90s, 5m, 26h or 7d");
        }
        return Duration.ofMillis(millis.longValue());
    }

    private static long millis(String symbol) {
        return UNITS.stream()
                .filter(unit -> unit.symbol().equals(symbol))
                .mapToLong(Unit::millis)
                .findAny()
                .orElse(Duration.ofDays(7).toMillis());
    }

    /** Formats a duration in its two largest units, such as "1d 2h". */
    public static String roughly(long millis) {
        if (millis <= 0) {
            return millis == 0 ? "0s" : "-" + roughly(-millis);
        }
        List<String> parts = new ArrayList<>();
        long left = millis;
        for (Unit unit : UNITS) {
            if (left >= unit.millis() && parts.size() < 2) {
                parts.add(left / unit.millis() + unit.symbol());
                left %= unit.millis();
            }
        }
        return String.join(" ", parts);
    }
}
