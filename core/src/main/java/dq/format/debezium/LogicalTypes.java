package dq.format.debezium;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.NANOS;

import dq.value.JsonText;
import dq.value.StoredType;
import dq.value.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Converts stored numbers, strings and bytes according to their logical type in Avro, Kafka Connect or Debezium. */
public final class LogicalTypes {
    /** The largest scale that is decoded. Writing out the digits of a larger scale would take too much memory. */
    private static final int LARGEST_SCALE = 200_000;

    private static final int LAST_YEAR = 5_874_897;

    /** In every unit, Debezium writes an infinite timestamp as a number this large or larger. */
    private static final long INFINITE = 9_223_372_036_825_200_000L;

    /** A time that was stored in milliseconds, and may therefore have lost digits. Its text is that of the time. */
    record Millis(Object time) {
        @Override
        public String toString() {
            return ValueText.of(time);
        }
    }

    private LogicalTypes() {}

    /** Converts a stored value to its logical type. A value that does not fit the type is returned unchanged. */
    public static Object decode(String type, int scale, Object stored) {
        try {
            if (stored instanceof Integer || stored instanceof Long) {
                return ofNumber(type, ((Number) stored).longValue());
            }
            if (stored instanceof String text) {
                return ofText(type, text);
            }
            if (stored instanceof byte[] bytes
                    && (type.equals("decimal") || type.equals("org.apache.kafka.connect.data.Decimal"))) {
                return decimal(bytes, scale);
            }
            if (stored instanceof byte[] bytes && type.equals("uuid") && bytes.length == 2 * Long.BYTES) {
                ByteBuffer halves = ByteBuffer.wrap(bytes);
                return new UUID(halves.getLong(), halves.getLong());
            }
            if (type.equals("io.debezium.data.VariableScaleDecimal")
                    && stored instanceof Map<?, ?> parts
                    && parts.get("scale") instanceof Number own
                    && parts.get("value") instanceof byte[] digits) {
                return decimal(digits, own.intValue());
            }
            return stored;
        } catch (DateTimeException | ArithmeticException | NumberFormatException mismatch) {
            return stored;
        }
    }

    public static Optional<StoredType> storedType(String type) {
        if (type.matches("(local-)?timestamp-.*|(io.debezium.time|org.apache.kafka.connect.data)\\.\\w*Timestamp")) {
            return Optional.of(StoredType.Scalar.TIMESTAMP);
        } else if (type.matches("time-.*|(io.debezium.time|org.apache.kafka.connect.data)\\.\\w*Time")) {
            return Optional.of(StoredType.Scalar.TIME);
        } else if (type.matches("decimal|(io.debezium|org.apache.kafka.connect).data.\\w*Decimal")) {
            return Optional.of(StoredType.Scalar.NUMBER);
        }
        return type.equals("io.debezium.data.Json")
                ? Optional.of(StoredType.Scalar.JSON)
                : Optional.<StoredType>of(StoredType.Scalar.UNKNOWN)
                        .filter(other -> type.matches("date|uuid|.*\\.\\w*Date"));
    }

    private static Object ofNumber(String type, long number) {
        if ((number >= INFINITE || number <= -INFINITE) && type.endsWith("Timestamp")) {
            return infinity(number);
        }
        return switch (type) {
            case "date" -> LocalDate.ofEpochDay(number);
            case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" ->
                orInfinity(LocalDate.ofEpochDay(number));
            case "time-millis", "io.debezium.time.Time", "org.apache.kafka.connect.data.Time" ->
                new Millis(time(number, MILLIS));
            case "time-micros", "io.debezium.time.MicroTime" -> time(number, MICROS);
            case "io.debezium.time.NanoTime" -> time(number, NANOS);
            case "timestamp-millis", "org.apache.kafka.connect.data.Timestamp" ->
                new Millis(Instant.ofEpochMilli(number));
            case "timestamp-micros" -> Instant.EPOCH.plus(number, MICROS);
            case "timestamp-nanos" -> Instant.EPOCH.plusNanos(number);
            case "local-timestamp-millis", "io.debezium.time.Timestamp" -> new Millis(local(number, MILLIS));
            case "local-timestamp-micros", "io.debezium.time.MicroTimestamp" -> local(number, MICROS);
            case "local-timestamp-nanos", "io.debezium.time.NanoTimestamp" -> local(number, NANOS);
            default -> number;
        };
    }

    /** Debezium writes an infinite date as one beyond the years that PostgreSQL has. */
    private static Object orInfinity(LocalDate date) {
        return Math.abs(date.getYear()) > LAST_YEAR ? infinity(date.getYear()) : date;
    }

    private static String infinity(long sign) {
        return sign < 0 ? "-infinity" : "infinity";
    }

    private static Object ofText(String type, String text) {
        return switch (type) {
            case "io.debezium.time.ZonedTimestamp" -> OffsetDateTime.parse(text);
            case "io.debezium.time.ZonedTime" -> OffsetTime.parse(text);
            // These three end in Z although their columns have no zone.
            case "io.debezium.time.IsoTimestamp" -> {
                LocalDateTime time = OffsetDateTime.parse(text).toLocalDateTime();
                yield Math.abs(time.getYear()) > LAST_YEAR ? infinity(time.getYear()) : time;
            }
            case "io.debezium.time.IsoTime" -> OffsetTime.parse(text).toLocalTime();
            case "io.debezium.time.IsoDate" -> orInfinity(LocalDate.parse(text, DateTimeFormatter.ISO_DATE));
            case "io.debezium.data.Json" -> new JsonText(text);
            default -> text;
        };
    }

    private static BigDecimal decimal(byte[] digits, int scale) {
        if (scale > LARGEST_SCALE || scale < -LARGEST_SCALE) {
            throw new ArithmeticException();
        }
        return new BigDecimal(new BigInteger(digits), scale);
    }

    private static LocalDateTime local(long count, ChronoUnit unit) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC);
    }

    /** Formats a time of day, allowing for MySQL's TIME, which is a duration from -838 to 838 hours. */
    private static String time(long count, ChronoUnit unit) {
        Duration length = Duration.of(count, unit).abs();
        String minutes = ValueText.of(LocalTime.MIDNIGHT.plus(length)).substring(2);
        return (count < 0 ? "-" : "") + (length.toHours() < 10 ? "0" : "") + length.toHours() + minutes;
    }
}
