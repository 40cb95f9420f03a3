package dq.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dq.engine.ChangeColumns;
import dq.value.JsonText;
import dq.value.MalformedRecordException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Handles the values that Debezium leaves out. PostgreSQL stores a large value apart from its row, which it calls TOAST,
 * and does not log that value again when an update leaves it alone. The event then has a placeholder.
 */
public final class UnavailableValues {
    private static final String TEXT = ChangeColumns.UNAVAILABLE;
    private static final byte[] BYTES = TEXT.getBytes(UTF_8);

    /** The placeholder as a text, as bytes in either encoding, as a UUID and as an hstore. */
    private static final Set<String> SPELLINGS = Set.of(
            TEXT,
            Base64.getEncoder().encodeToString(BYTES),
            HexFormat.of().formatHex(BYTES),
            UUID.nameUUIDFromBytes(BYTES).toString(),
            "{\"" + TEXT + "\":\"" + TEXT + "\"}");

    private UnavailableValues() {}

    /** Returns whether a column's value is the placeholder, in the form that Debezium gives it for any type. */
    static boolean isPlaceholder(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            return elements.size() == 1
                    ? isPlaceholder(elements.get(0))
                    : elements.size() == BYTES.length
                            && IntStream.range(0, BYTES.length)
                                    .allMatch(
                                            i -> elements.get(i) instanceof Number code && code.intValue() == BYTES[i]);
        }
        if (value instanceof Map<?, ?> members) {
            return members.size() == 1 && members.containsKey(TEXT);
        }
        Object text = value instanceof JsonText json ? json.text() : value instanceof UUID ? value.toString() : value;
        return text instanceof String
                ? SPELLINGS.contains(text)
                : value instanceof byte[] bytes && Arrays.equals(bytes, BYTES);
    }

    /** Replaces each placeholder in a row with the value that the previous row has. Both rows are JSON objects. */
    public static byte[] fill(byte[] row, byte[] previous) throws MalformedRecordException {
        JsonNode filled = ConnectJson.tree(row, 0);
        JsonNode earlier = ConnectJson.tree(previous, 0);
        for (Map.Entry<String, JsonNode> column : filled.properties()) {
            if (TEXT.equals(column.getValue().textValue()) && earlier.has(column.getKey())) {
                column.setValue(earlier.get(column.getKey()));
            }
        }
        return filled.toString().getBytes(UTF_8);
    }
}
