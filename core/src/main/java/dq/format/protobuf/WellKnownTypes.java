package dq.format.protobuf;

import dq.format.debezium.LogicalTypes;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts the messages that stand for one plain value, such as {@code google.protobuf.Timestamp}, to that value. */
final class WellKnownTypes {
    private WellKnownTypes() {}

    /** Returns the plain value of a message, or its members if it has none or if they are out of range. */
    static @Nullable Object convert(String type, Map<String, @Nullable Object> members) {
        try {
            return switch (type) {
                case "google.protobuf.DoubleValue",
                        "google.protobuf.FloatValue",
                        "google.protobuf.Int64Value",
                        "google.protobuf.UInt64Value",
                        "google.protobuf.Int32Value",
                        "google.protobuf.UInt32Value",
                        "google.protobuf.BoolValue",
                        "google.protobuf.StringValue",
                        "google.protobuf.BytesValue" -> members.get("value");
                case "google.protobuf.Struct" -> members.get("fields");
                case "google.protobuf.ListValue" -> members.get("values");
                case "google.protobuf.Value" ->
                    members.values().stream()
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElse(null);
                case "google.protobuf.Timestamp" ->
                    LocalDateTime.ofEpochSecond(number(members, "seconds"), small(members, "nanos"), ZoneOffset.UTC)
                            .toInstant(ZoneOffset.UTC);
                case "google.protobuf.Duration" ->
                    BigDecimal.valueOf(number(members, "seconds"))
                            .add(BigDecimal.valueOf(number(members, "nanos"), 9))
                            .stripTrailingZeros();
                // A year of 0 means that the date has none, as for an anniversary.
                case "google.type.Date" ->
                    small(members, "year") == 0
                            ? members
                            : LocalDate.of(small(members, "year"), small(members, "month"), small(members, "day"));
                case "google.type.TimeOfDay" ->
                    LocalTime.of(
                            small(members, "hours"),
                            small(members, "minutes"),
                            small(members, "seconds"),
                            small(members, "nanos"));
                case "confluent.type.Decimal" ->
                    members.get("value") instanceof byte[] digits
                            ? LogicalTypes.decode(
                                    "decimal", small(members, "scale"), digits.length == 0 ? new byte[1] : digits)
                            : members;
                default -> members;
            };
        } catch (DateTimeException | ArithmeticException mismatch) {
            return members;
        }
    }

    private static long number(Map<String, @Nullable Object> members, String name) {
        if (members.get(name) instanceof Number number) {
            return number.longValue();
        }
        throw new ArithmeticException(name + " is no number");
    }

    private static int small(Map<String, @Nullable Object> members, String name) {
        return Math.toIntExact(number(members, name));
    }
}
