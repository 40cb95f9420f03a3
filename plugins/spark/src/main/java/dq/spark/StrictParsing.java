package dq.spark;

import dq.value.Canonical;
import dq.value.ColumnType;
import dq.value.Decimals;
import dq.value.JsonValue;
import dq.value.StoredType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses text by dq's strict rules. Spark's casts accept {@code 12.5} as an integer and {@code 1d} as a double. */
public final class StrictParsing {
    private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]+");
    private static final Pattern NUMBER = Pattern.compile(Decimals.NUMBER);
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(?=\\.?[0-9])0*+([0-9]*+)(?:\\.([0-9]*?)0*)?");
    private static final Pattern PLAIN = Pattern.compile("-0|-?(?:0|[1-9][0-9]*)\\.[0-9]+");
    private static final Pattern BLANK = Pattern.compile("[\\s\\x85\\p{Z}]*");

    private StrictParsing() {}

    /** Matches a numeric pattern. Signs, the point and digits sort before ':', so words fail without the regex. */
    private static boolean is(Pattern numeric, String text) {
        return !text.isEmpty() && text.charAt(0) < ':' && numeric.matcher(text).matches();
    }

    public static @Nullable Long integer(String text) {
        return is(INTEGER, text) && (text.length() < 19 || new BigInteger(text).bitLength() < Long.SIZE)
                ? Long.valueOf(text)
                : null;
    }

    public static @Nullable Double number(String text) {
        double number = is(NUMBER, text) ? Double.parseDouble(text) : Double.NaN;
        return Double.isFinite(number) ? number : null;
    }

    public static @Nullable BigDecimal exact(String text) {
        return number(text) == null ? null : new BigDecimal(text);
    }

    public static @Nullable Boolean flag(String text) {
        return switch (text.length() > 5 ? "" : text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> null;
        };
    }

    static @Nullable BigDecimal nanos(String text, TimeFormat format) {
        Instant instant = format.read(text);
        return instant == null ? null : new BigDecimal(TimeFormat.nanos(instant));
    }

    static boolean blank(String text) {
        return BLANK.matcher(text).matches();
    }

    static @Nullable Integer compare(String text, BigDecimal bound) {
        BigDecimal number = exact(text);
        return number == null ? null : number.compareTo(bound);
    }

    static boolean within(String text, String otherText, BigDecimal tolerance) {
        BigDecimal one = exact(text);
        BigDecimal other = exact(otherText);
        return one != null && other != null && one.subtract(other).abs().compareTo(tolerance) <= 0;
    }

    /** Parses the text into a Java value, or returns null if it is not a valid value of the type. */
    public static @Nullable Object read(String text, ColumnType type) {
        return switch (type.kind()) {
            case STRING, STORED -> text;
            case JSON -> JsonValue.parse(text).isPresent() ? text : null;
            case INT ->
                Optional.ofNullable(integer(text))
                        .filter(number -> number == number.intValue())
                        .map(Long::intValue)
                        .orElse(null);
            case BIGINT -> integer(text);
            case DOUBLE -> number(text);
            case BOOLEAN -> flag(text);
            case DECIMAL -> decimal(text, (ColumnType.Decimal) type);
            case TIME -> ((ColumnType.Time) type).format().read(text);
        };
    }

    private static @Nullable BigDecimal decimal(String text, ColumnType.Decimal type) {
        Matcher digits = DECIMAL.matcher(text);
        return digits.matches()
                        && digits.group(1).length() <= type.precision() - type.scale()
                        && digits.end(2) - digits.start(2) <= type.scale()
                ? new BigDecimal(text)
                : null;
    }

    /** Returns the canonical text of a value that has no declared type, so that 1.50 equals 1.5. */
    static String form(String text) {
        return text.endsWith("0") && is(PLAIN, text)
                ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                : text;
    }

    /** Returns the canonical text of a value of the type. A value that does not fit the type is compared as text. */
    static String form(String text, ColumnType type) {
        if (type instanceof ColumnType.Stored stored) {
            return Canonical.of(text, stored.type());
        } else if (type == ColumnType.Simple.JSON) {
            return Canonical.of(text, StoredType.Scalar.JSON);
        } else if (type == ColumnType.Simple.BOOLEAN) {
            return Canonical.flag(text).map(String::valueOf).orElse(text);
        }
        Object value = read(text, type);
        if (type instanceof ColumnType.Time) {
            return value instanceof Instant instant ? "i" + TimeFormat.nanos(instant) : "t" + text;
        } else if (value instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().toPlainString();
        } else if (value instanceof Double number) {
            return Double.toString(number + 0.0);
        }
        return value != null ? value.toString() : type == ColumnType.Simple.DOUBLE ? Canonical.nonFinite(text) : text;
    }
}
