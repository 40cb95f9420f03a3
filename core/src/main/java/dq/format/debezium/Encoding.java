package dq.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.value.JsonRowEncoder;
import dq.value.JsonText;
import dq.value.StoredType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * One way in which a connector's settings may write the values of a type, where no schema says which is in use.
 *
 * @param telltale whether a value speaks for this encoding, and against the type's others
 * @param decoder decodes a value, or returns it unchanged if it does not fit
 */
record Encoding(Predicate<Object> telltale, UnaryOperator<Object> decoder) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");
    private static final Pattern BASE64 = Pattern.compile("(?:[\\w+/-]{4})*+(?:[\\w+/-]{2}==|[\\w+/-]{3}=)?");
    private static final Pattern HEX = Pattern.compile("(?:[0-9a-f]{2})*+");
    private static final Pattern BINARY_DIGITS = Pattern.compile("[01]+");
    private static final Pattern SIGNED_YEAR = Pattern.compile("[+-]\\d{9}-.*");
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";

    /** The end of the year 9999, in milliseconds. */
    private static final long LAST_MILLI = 253_402_300_800_000L;

    private static final long DAY_MILLIS = 86_400_000;

    /** Returns the encodings of a type. The first applies until the values speak for another. */
    static List<Encoding> of(StoredType type, int scale) {
        if (!(type instanceof StoredType.Scalar scalar)) {
            return only(value -> value);
        }
        return switch (scalar) {
            case NUMBER -> decimals(Math.max(0, scale));
            case MONEY -> decimals(2);
            case DATE -> only(value -> logical(value instanceof String ? "IsoDate" : "Date", value));
            case TIMESTAMP -> timestamps(scale);
            case TIME -> times(scale);
            case BINARY ->
                List.of(
                        new Encoding(value -> isOnly(BASE64, HEX, value), Encoding::binary),
                        new Encoding(
                                value -> matches(HEX, value) && !value.equals(""),
                                value -> matches(HEX, value) ? HexFormat.of().parseHex((String) value) : value));
            case BITS ->
                List.of(
                        new Encoding(value -> matches(BINARY_DIGITS, value), Encoding::bits),
                        new Encoding(value -> isOnly(BASE64, BINARY_DIGITS, value), value -> bits(base64(value))));
            case JSON -> only(value -> value instanceof String text ? new JsonText(text) : value);
            // It stays a text, since an object would lose its null members.
            case HSTORE ->
                only(value -> value instanceof Map<?, ?> members
                        ? new String(new JsonRowEncoder().object(members), UTF_8)
                        : value instanceof JsonText json ? json.text() : value);
            default -> only(value -> value);
        };
    }

    private static List<Encoding> only(UnaryOperator<Object> decoder) {
        return List.of(new Encoding(value -> false, decoder));
    }

    private static List<Encoding> decimals(int scale) {
        return List.of(
                new Encoding(value -> matches(NUMBER, value) || value instanceof Number, Encoding::decimal),
                new Encoding(
                        value -> isOnly(BASE64, NUMBER, value) && !value.equals(""),
                        value -> decimal(LogicalTypes.decode(DECIMAL, scale, base64(value)))));
    }

    private static Object decimal(Object value) {
        if (value instanceof Map<?, ?> parts
                && parts.get("scale") instanceof Integer scale
                && parts.get("value") instanceof String digits) {
            return LogicalTypes.decode(DECIMAL, scale, base64(digits));
        }
        return value.equals("NAN")
                ? "NaN"
                : value.equals("POSITIVE_INFINITY")
                        ? "Infinity"
                        : value.equals("NEGATIVE_INFINITY") ? "-Infinity" : value;
    }

    /** In microseconds, the milliseconds of the years 1990 to 2100 and 9999 would be a few days in the 1970s. */
    private static List<Encoding> timestamps(int scale) {
        return byScale(
                scale,
                unit(
                        "Timestamp",
                        count -> (count > 631e9 && count < 4_103e9)
                                || (count > LAST_MILLI - 32e9 && count < LAST_MILLI)),
                unit("MicroTimestamp", count -> Math.abs(count) >= LAST_MILLI && Math.abs(count) < LAST_MILLI * 1e3),
                unit("NanoTimestamp", count -> Math.abs(count) >= LAST_MILLI * 1e3 && Math.abs(count) < 9.2e18));
    }

    /** MySQL's TIME reaches 839 hours. Milliseconds that are also whole seconds in microseconds tell nothing. */
    private static List<Encoding> times(int scale) {
        double longest = 35 * DAY_MILLIS * 1e3;
        return byScale(
                scale,
                unit("Time", count -> count > 0 && count <= DAY_MILLIS && count % 1e6 != 0),
                unit("MicroTime", count -> Math.abs(count) > DAY_MILLIS && Math.abs(count) < longest),
                unit("NanoTime", count -> Math.abs(count) >= longest));
    }

    /** By default, Debezium takes the coarsest unit that holds the column's digits. */
    private static List<Encoding> byScale(int scale, Encoding millis, Encoding micros, Encoding nanos) {
        return scale >= 0 && scale <= 3 ? List.of(millis, micros, nanos) : List.of(micros, millis, nanos);
    }

    private static Encoding unit(String type, DoublePredicate telltale) {
        return new Encoding(
                value -> value instanceof Number count && telltale.test(count.doubleValue()),
                // An ISO text can stay as it is, except for the signed years that stand for infinity.
                value -> logical(matches(SIGNED_YEAR, value) ? "IsoTimestamp" : type, value));
    }

    private static Object logical(String type, Object value) {
        return LogicalTypes.decode("io.debezium.time." + type, 0, value);
    }

    /** MySQL stores a geometry as its reference system's id and then its bytes, which the event has as two fields. */
    private static Object binary(Object value) {
        if (value instanceof Map<?, ?> geometry
                && geometry.get("wkb") != null
                && base64(requireNonNull(geometry.get("wkb"))) instanceof byte[] shape) {
            return ByteBuffer.allocate(Integer.BYTES + shape.length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(geometry.get("srid") instanceof Integer system ? system : 0)
                    .put(shape)
                    .array();
        }
        return base64(value);
    }

    /** Debezium writes the lowest byte first. */
    private static Object bits(Object value) {
        if (!(value instanceof byte[] bytes)) {
            return value;
        }
        BigInteger number = BigInteger.ZERO;
        for (int i = bytes.length - 1; i >= 0; i--) {
            number = number.shiftLeft(Byte.SIZE).or(BigInteger.valueOf(Byte.toUnsignedInt(bytes[i])));
        }
        return number.toString(2);
    }

    /** Decodes either alphabet of Base64. */
    private static Object base64(Object value) {
        return matches(BASE64, value)
                ? Base64.getDecoder().decode(((String) value).replace('-', '+').replace('_', '/'))
                : value;
    }

    private static boolean isOnly(Pattern one, Pattern other, Object value) {
        return matches(one, value) && !matches(other, value);
    }

    private static boolean matches(Pattern pattern, Object value) {
        return value instanceof String text && pattern.matcher(text).matches();
    }
}
