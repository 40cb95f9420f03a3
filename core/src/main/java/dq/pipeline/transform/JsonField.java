package dq.pipeline.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.io.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Finds one field in a JSON record's bytes, so that it can be changed and every other byte left as it was. */
final class JsonField {
    /** The byte range of a string, number or boolean, including any quotes. */
    record Span(int start, int endExclusive) {}

    private final byte[] record;
    private final JsonParser json;
    private @Nullable Span found;

    private JsonField(byte[] record, JsonParser json) {
        this.record = record;
        this.json = json;
    }

    /**
     * Validates the record and returns the field's byte range, or null if it is absent, null, an object or an array.
     *
     * @param path a field name, or a dotted path to a nested field
     * @throws IllegalArgumentException saying why the record is not a JSON object
     */
    static @Nullable Span find(byte[] record, String path) {
        if (!Utf8.isValid(record, 0, record.length)) {
            throw new IllegalArgumentException("not UTF-8");
        }
        try (JsonParser json = Json.FACTORY.createParser(record)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IllegalArgumentException("not a JSON object");
            }
            JsonField field = new JsonField(record, json);
            field.search(path);
            if (json.nextToken() != null) {
                throw new IllegalArgumentException("not JSON: there is more after the object");
            }
            return field.found;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not JSON: " + Json.errorMessage(e), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void search(String path) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (name.equals(path)) {
                found = token.isScalarValue() && token != JsonToken.VALUE_NULL ? span() : null;
            } else if (token == JsonToken.START_OBJECT && path.startsWith(name + ".")) {
                search(path.substring(name.length() + 1));
            }
            json.skipChildren();
        }
    }

    private Span span() throws IOException {
        int start = (int) json.currentTokenLocation().getByteOffset();
        json.finishToken();
        return new Span(
                start,
                record[start] == '"' ? (int) json.currentLocation().getByteOffset() : start + json.getTextLength());
    }

    /** Returns the record with an ASCII suffix appended to the value. A number or boolean becomes a string. */
    static byte[] append(byte[] record, Span value, String suffix) {
        boolean string = record[value.start()] == '"';
        int inside = string ? 1 : 0;
        ByteArrayOutputStream out = new ByteArrayOutputStream(record.length + suffix.length() + 2);
        out.write(record, 0, value.start());
        out.write('"');
        out.write(record, value.start() + inside, value.endExclusive() - value.start() - 2 * inside);
        out.writeBytes(suffix.getBytes(UTF_8));
        out.write('"');
        out.write(record, value.endExclusive(), record.length - value.endExclusive());
        return out.toByteArray();
    }
}
