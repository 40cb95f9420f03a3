package dq.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.Words;
import dq.io.RecordReader;
import dq.io.Utf8;
import dq.value.FieldPaths;
import dq.value.JsonValue;
import dq.value.MalformedRecordException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a single Kafka record's time, which a stream needs before it can assign a window. Not thread-safe. */
public final class TimestampExtractor {

    private final KafkaSource source;
    private final @Nullable TimeField field;
    private @Nullable String lastText;
    private long lastTime;

    public TimestampExtractor(KafkaSource source) {
        this.source = source;
        field = source.time();
    }

    /** Returns whether the time comes from the record's value, which a tombstone lacks. */
    public boolean needsValue() {
        return field != null;
    }

    /** Describes where the time comes from. The text changes whenever the setting does. */
    public String timeSource() {
        return field == null ? "the Kafka timestamp" : field.toString();
    }

    /** Returns the record's time in epoch milliseconds. A delete has no value, so it has its Kafka timestamp. */
    public long time(long timestamp, byte @Nullable [] value) throws MalformedRecordException {
        if (field == null || value == null) {
            if (timestamp < 0) {
                throw new MalformedRecordException(
                        "it has no Kafka timestamp; the source's time key can name a column instead");
            }
            return timestamp;
        }
        String text = find(json(value), field.column());
        if (text == null) {
            throw new MalformedRecordException("it has no time: " + field.column() + " is missing");
        }
        // Neighbouring records often carry the same time.
        if (!text.equals(lastText)) {
            Instant time = field.format().read(text);
            if (time == null || Math.abs(time.getEpochSecond()) > 1L << 40) {
                throw new MalformedRecordException(
                        "it has no readable time: " + Words.quoted(text) + " does not fit " + field);
            }
            lastText = text;
            lastTime = time.toEpochMilli();
        }
        return lastTime;
    }

    /** Returns the record as a JSON object. */
    public String record(byte[] value) throws MalformedRecordException {
        byte[] json = json(value);
        find(json, "");
        return new String(json, UTF_8).strip();
    }

    /** Returns a value as readable text, for reporting its record as malformed. */
    public static String text(byte @Nullable [] value) {
        return value == null
                ? ""
                : Utf8.readable(value, 0, value.length > RecordReader.MAX_LENGTH ? 1024 : value.length);
    }

    private byte[] json(byte[] value) throws MalformedRecordException {
        byte[] utf8 = source.encoding().equals(UTF_8) ? value : source.toUtf8(value, 0, value.length);
        if (!Utf8.isValid(utf8, 0, utf8.length)) {
            throw new MalformedRecordException(Utf8.errorMessage(value, 0, value.length));
        }
        if (source.text()) {
            return Json.objectOf(List.of("value"), new String[] {new String(utf8, UTF_8)})
                    .getBytes(UTF_8);
        }
        int mark = RecordReader.markLength(utf8, 0, utf8.length);
        return mark == 0 ? utf8 : Arrays.copyOfRange(utf8, mark, utf8.length);
    }

    /** Returns the text at a path, or null. It validates the whole record, but builds only members that may match. */
    private static @Nullable String find(byte[] record, String path) throws MalformedRecordException {
        try (JsonParser json = Json.FACTORY.createParser(record)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new MalformedRecordException("not a JSON object");
            }
            String outer = path.strip();
            Map<String, JsonValue> members = new LinkedHashMap<>();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                String bare = name.strip();
                if (outer.regionMatches(true, 0, bare, 0, bare.length())) {
                    members.put(name, JsonValue.read(json));
                } else {
                    json.skipChildren();
                }
            }
            if (json.nextToken() != null) {
                throw new MalformedRecordException("not JSON: there is more after the object");
            }
            JsonValue found = members.get(path);
            return found != null
                    ? found.text()
                    : FieldPaths.find(new JsonTree(), new JsonValue.Members(members), path).stream()
                            .findFirst()
                            .map(JsonValue::text)
                            .orElse(null);
        } catch (JsonProcessingException e) {
            throw new MalformedRecordException("not JSON: " + Json.errorMessage(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class JsonTree implements FieldPaths.Tree<JsonValue> {
        @Override
        public Stream<JsonValue> members(JsonValue value, Predicate<String> name) {
            return value instanceof JsonValue.Members object
                    ? object.members().entrySet().stream()
                            .filter(member -> name.test(member.getKey()))
                            .map(Map.Entry::getValue)
                    : Stream.empty();
        }

        @Override
        public Optional<JsonValue> element(JsonValue value, String subscript) {
            return value instanceof JsonValue.Elements array
                    ? FieldPaths.index(subscript)
                            .filter(at -> at < array.elements().size())
                            .map(array.elements()::get)
                    : Optional.empty();
        }
    }
}
