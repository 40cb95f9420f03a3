package dq.format.debezium;

import dq.value.Decimals;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts MongoDB's extended JSON to plain values. For example, {@code {"$numberLong": "5"}} becomes 5. */
final class ExtendedJson {
    private ExtendedJson() {}

    /** Decodes a value and all that is nested in it. A type that has no plain form is left as it is. */
    static @Nullable Object decode(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            return elements.stream().<@Nullable Object>map(ExtendedJson::decode).toList();
        }
        if (!(value instanceof Map<?, ?> members)) {
            return value;
        }
        Map<String, @Nullable Object> decoded = new LinkedHashMap<>();
        members.forEach((name, member) -> decoded.put(String.valueOf(name), decode(member)));
        try {
            return wrapped(decoded).orElse(decoded);
        } catch (IllegalArgumentException | DateTimeException mismatch) {
            return decoded;
        }
    }

    private static Optional<Object> wrapped(Map<String, @Nullable Object> members) {
        // The legacy form, which Debezium writes by default, has the subtype beside the bytes.
        if (members.size() == 2 && members.get("$binary") instanceof String bytes) {
            return Optional.of(binary(bytes, members.get("$type")));
        }
        if (members.size() != 1) {
            return Optional.empty();
        }
        Map.Entry<String, @Nullable Object> only = members.entrySet().iterator().next();
        Object inner = only.getValue();
        String text = String.valueOf(inner);
        return Optional.ofNullable(
                switch (only.getKey()) {
                    case "$oid", "$uuid", "$symbol" -> text;
                    case "$numberInt", "$numberLong" -> Long.valueOf(text);
                    case "$numberDouble" -> Double.valueOf(text);
                    case "$numberDecimal" ->
                        Decimals.parse(text).<Object>map(number -> number).orElse(text);
                    case "$date" ->
                        inner instanceof Number millis
                                ? Instant.ofEpochMilli(millis.longValue())
                                : OffsetDateTime.parse(text);
                    case "$binary" ->
                        inner instanceof Map<?, ?> parts && parts.get("base64") instanceof String bytes
                                ? binary(bytes, parts.get("subType"))
                                : null;
                    default -> null;
                });
    }

    private static Object binary(String base64, @Nullable Object subtype) {
        byte[] bytes = Base64.getDecoder().decode(base64);
        return String.valueOf(subtype).matches("0?4") ? LogicalTypes.decode("uuid", 0, bytes) : bytes;
    }
}
