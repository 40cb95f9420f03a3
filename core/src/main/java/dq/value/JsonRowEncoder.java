package dq.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dq.Json;
import dq.RunException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes rows of typed values as JSON, with each value spelled by {@link ValueText}. Not thread-safe. */
public final class JsonRowEncoder {
    private final ByteArrayBuilder bytes = new ByteArrayBuilder();

    /** Returns the row as a JSON object in UTF-8. */
    public byte[] object(List<String> names, @Nullable Object[] values) {
        bytes.reset();
        try (JsonGenerator json = Json.FACTORY.createGenerator(bytes)) {
            json.writeStartObject();
            for (int i = 0; i < values.length; i++) {
                json.writeFieldName(names.get(i));
                write(json, cell(values[i]));
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw RunException.of("convert a row", e);
        }
        return bytes.toByteArray();
    }

    public byte[] object(Map<?, ?> members) {
        return object(
                members.keySet().stream().map(String::valueOf).toList(),
                members.values().toArray());
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof Number number && isFinite(number)) {
            json.writeNumber(ValueText.of(number));
        } else if (value instanceof JsonText embedded) {
            embedded.writeTo(json);
        } else if (value instanceof Map<?, ?> members) {
            json.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                json.writeFieldName(ValueText.of(member.getKey()));
                write(json, member.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                write(json, element);
            }
            json.writeEndArray();
        } else {
            json.writeString(ValueText.of(value));
        }
    }

    /** Prepares a top-level value. A decimal becomes a string, so that readers of bad records keep its scale. */
    private static @Nullable Object cell(@Nullable Object value) {
        if (value instanceof JsonText embedded && !embedded.text().matches("(?s)\\s*[\\[{].*")) {
            return Canonical.jsonScalar(embedded.text())
                    .<Object>map(text -> text)
                    .orElse(embedded);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value;
    }

    /** JSON has no number for NaN and the infinities. */
    private static boolean isFinite(Number number) {
        return !(number instanceof Double || number instanceof Float) || Double.isFinite(number.doubleValue());
    }
}
