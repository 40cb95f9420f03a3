package dq.pipeline;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.pipeline.TableTarget.Column;
import dq.pipeline.TableTarget.FieldType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the columns of a new output table. */
public final class TableColumns {
    static final Column LINE = new Column("log", FieldType.TEXT);

    public static final List<Column> NGINX = List.of(
            new Column("remote_addr", FieldType.TEXT),
            new Column("remote_user", FieldType.TEXT),
            new Column("time", FieldType.INSTANT),
            new Column("method", FieldType.TEXT),
            new Column("path", FieldType.TEXT),
            new Column("params", FieldType.TEXT_MAP),
            new Column("protocol", FieldType.TEXT),
            new Column("status", FieldType.INTEGER),
            new Column("body_bytes_sent", FieldType.INTEGER),
            new Column("http_referer", FieldType.TEXT),
            new Column("http_user_agent", FieldType.TEXT));

    private TableColumns() {}

    /**
     * Infers columns from JSON objects. A field is text if its values differ in type, are nested or are all null.
     *
     * @param corrupted the field that will be corrupted, and so is text whatever its values are here
     */
    static List<Column> of(List<byte[]> objects, @Nullable String corrupted) {
        Map<String, Optional<FieldType>> fields = new LinkedHashMap<>();
        for (byte[] object : objects) {
            try (JsonParser json = Json.FACTORY.createParser(object)) {
                json.nextToken();
                for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                    fields.merge(name, typeOfNext(json), TableColumns::common);
                }
            } catch (IOException e) {
                throw new IllegalStateException("a record was written without being checked", e);
            }
        }
        return fields.entrySet().stream()
                .filter(field -> !field.getKey().isEmpty())
                .map(field -> new Column(
                        field.getKey(),
                        field.getKey().equals(corrupted)
                                ? FieldType.TEXT
                                : field.getValue().orElse(FieldType.TEXT)))
                .toList();
    }

    private static Optional<FieldType> typeOfNext(JsonParser json) throws IOException {
        JsonToken token = json.nextToken();
        json.skipChildren();
        return switch (token) {
            case VALUE_NULL -> Optional.empty();
            case VALUE_TRUE, VALUE_FALSE -> Optional.of(FieldType.BOOLEAN);
            case VALUE_NUMBER_FLOAT -> Optional.of(FieldType.FRACTION);
            case VALUE_NUMBER_INT ->
                Optional.of(
                        json.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? FieldType.TEXT : FieldType.INTEGER);
            default -> Optional.of(FieldType.TEXT);
        };
    }

    private static Optional<FieldType> common(Optional<FieldType> one, Optional<FieldType> other) {
        if (one.isEmpty() || other.isEmpty() || one.equals(other)) {
            return one.or(() -> other);
        }
        boolean numbers = Set.of(one.get(), other.get()).equals(Set.of(FieldType.INTEGER, FieldType.FRACTION));
        return Optional.of(numbers ? FieldType.FRACTION : FieldType.TEXT);
    }
}
