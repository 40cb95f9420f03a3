package dq.sql.type;

import dq.Words;
import dq.sql.function.TimePatterns;
import dq.sql.parse.InvalidSqlException;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Casts strings to other types as Spark does with ANSI mode off. A failed cast returns null. */
public final class TextCasts {
    private static final Pattern EDGES = Pattern.compile("^[\\x00-\\x20\\x7f]+|[\\x00-\\x20\\x7f]+\\z");
    private static final Pattern INTEGER = Pattern.compile("([+-]?)(?=.)([0-9]*)(?:\\.[0-9]*)?");
    private static final Pattern DAY =
            Pattern.compile("([+-]?[0-9]{4,7})(?:-([0-9]{1,2})(?:-([0-9]{1,2})(?:[ T].*)?)?)?", Pattern.DOTALL);
    private static final Pattern TIME = Pattern.compile("([+-]?[0-9]{4,6})(?:-([0-9]{1,2})(?:-([0-9]{1,2})"
            + "(?:[ T]([0-9]{1,2})(?::([0-9]{1,2})(?::([0-9]{1,2})(?:\\.([0-9]*))?([^0-9].*)?)?)?)?)?)?");
    private static final Pattern TIME_OF_DAY = Pattern.compile("T[0-9]{1,2}(:.*)?|[0-9]{1,2}:[0-9]{1,2}(:.*)?");

    private TextCasts() {}

    private static String trimmed(String text) {
        return EDGES.matcher(text).replaceAll("");
    }

    /** Casts text to the digits of an integer. A fraction is truncated, and an exponent is not accepted. */
    public static @Nullable String toInteger(String text) {
        Matcher number = INTEGER.matcher(trimmed(text));
        return number.matches() ? number.group(1) + "0" + number.group(2) : null;
    }

    public static @Nullable Double toDouble(String text) {
        try {
            return Double.valueOf(text);
        } catch (NumberFormatException e) {
            return switch (text.trim().toLowerCase(Locale.ROOT)) {
                case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
                case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
                case "nan" -> Double.NaN;
                default -> null;
            };
        }
    }

    public static @Nullable Float toFloat(String text) {
        Double wide = toDouble(text);
        return wide == null ? null : Float.valueOf(Double.isFinite(wide) ? Float.parseFloat(text) : wide.floatValue());
    }

    public static @Nullable BigDecimal toDecimal(String text, int scale) {
        return Decimals.parse(text.trim())
                .map(number -> number.setScale(scale, RoundingMode.HALF_UP))
                .orElse(null);
    }

    public static @Nullable Long toDays(String text) {
        Matcher day = DAY.matcher(trimmed(text));
        try {
            return day.matches() ? date(day).toEpochDay() : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    public static @Nullable Long toMicros(String text) {
        Matcher time = TIME.matcher(trimmed(text));
        if (!time.matches()) {
            if (TIME_OF_DAY.matcher(trimmed(text)).matches()) {
                throw InvalidSqlException.unsupported(
                        "the time without a date " + Words.quoted(text) + " to a timestamp");
            }
            return null;
        }
        try {
            int micros = Integer.parseInt((Objects.requireNonNullElse(time.group(7), "") + "000000").substring(0, 6));
            return TimePatterns.micros(date(time)
                    .atTime(part(time, 4, 0), part(time, 5, 0), part(time, 6, 0), micros * 1000)
                    .atZone(
                            time.group(8) == null
                                    ? ZoneOffset.UTC
                                    : TimePatterns.zone(time.group(8).trim()))
                    .toInstant());
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    private static LocalDate date(Matcher match) {
        return LocalDate.of(part(match, 1, 0), part(match, 2, 1), part(match, 3, 1));
    }

    private static int part(Matcher match, int group, int absent) {
        return match.group(group) == null ? absent : Integer.parseInt(match.group(group));
    }
}
