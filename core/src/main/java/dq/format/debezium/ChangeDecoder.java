package dq.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.config.YamlText;
import dq.engine.Projection;
import dq.value.JsonText;
import dq.value.MalformedRecordException;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes the rows out of one source's change events, and decodes their columns. Not thread-safe. */
public final class ChangeDecoder {
    /** The field in which a flattened event says that it is a delete. */
    private static final String DELETED = "__deleted";

    private final Envelope envelope;
    private final Projection projection;
    private final Map<String, ColumnDecoder> columns = new LinkedHashMap<>();

    public ChangeDecoder(Envelope envelope, Projection projection) {
        this.envelope = envelope;
        this.projection = projection;
    }

    /** Reads an event that a {@link dq.spi.ValueDecoder} has decoded. Null is a delete. */
    public ChangeEvent decode(@Nullable Object value) throws MalformedRecordException {
        if (value == null) {
            return new ChangeEvent(ChangeEvent.Effect.DELETES, null, Map.of("op", "d"), true);
        }
        if (envelope == Envelope.CONNECT) {
            return flattened(value);
        }
        if (!(value instanceof Map<?, ?> event && (event.containsKey("after") || event.containsKey("op")))) {
            throw new MalformedRecordException("not a Debezium change event: it has neither op nor after");
        }
        String op = String.valueOf(event.get("op"));
        if (op.equals("d") || op.equals("t")) {
            return new ChangeEvent(
                    op.equals("d") ? ChangeEvent.Effect.DELETES : ChangeEvent.Effect.DELETES_ALL, null, event, true);
        }
        Map<String, ?> row = row(event.get("after"));
        if (row == null) {
            throw new MalformedRecordException("a change event that is no delete, and has no row in after");
        }
        return new ChangeEvent(effect(op), row, event, event.get("after") instanceof Map<?, ?>);
    }

    private ChangeEvent flattened(Object value) throws MalformedRecordException {
        if (!(value instanceof Map<?, ?> fields)) {
            throw new MalformedRecordException("not a row of Kafka Connect: it has no fields");
        }
        if (String.valueOf(fields.get(DELETED)).equals("true")) {
            return new ChangeEvent(ChangeEvent.Effect.DELETES, null, Map.of("op", "d", "before", fields), true);
        }
        Object op = fields.get("__op");
        return new ChangeEvent(
                effect(op), row(fields), op == null ? Map.of() : Map.of("op", op), !fields.containsKey("_id"));
    }

    private static ChangeEvent.Effect effect(@Nullable Object op) {
        return "u".equals(op) ? ChangeEvent.Effect.REPLACES : ChangeEvent.Effect.ADDS;
    }

    /** Decodes the columns of an event's {@code after} or {@code before}, or of its key. Returns null for no row. */
    public @Nullable Map<String, ?> row(@Nullable Object image) throws MalformedRecordException {
        // MongoDB's connector gives the document as text.
        String document = image instanceof JsonText json ? json.text() : image instanceof String text ? text : null;
        if (!((document == null ? image : ConnectJson.readBare(document.getBytes(UTF_8)))
                instanceof Map<?, ?> fields)) {
            return null;
        }
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        fields.forEach((key, value) -> {
            String name = String.valueOf(key);
            ColumnDecoder column = document == null ? columns.computeIfAbsent(name, this::column) : null;
            row.put(name, value == null ? null : column != null ? column.decode(value) : documentField(name, value));
        });
        if (envelope == Envelope.CONNECT) {
            row.remove(DELETED);
        }
        return row;
    }

    private ColumnDecoder column(String name) {
        return new ColumnDecoder(projection.expected(name).orElse(new StoredColumn(name, StoredType.Scalar.UNKNOWN)));
    }

    /** Decodes a field of a document, unless a rule reaches into its extended JSON, as {@code _id.$oid} does. */
    private @Nullable Object documentField(String name, Object value) {
        return projection.paths().stream().anyMatch(path -> path.startsWith(name) && path.contains(".$"))
                ? value
                : ExtendedJson.decode(value);
    }

    /** Reports the columns whose values so far must be compared in a special way, such as in milliseconds. */
    public void forEachStoredType(BiConsumer<String, StoredType> types) {
        columns.forEach((name, column) -> column.storedType().ifPresent(type -> types.accept(name, type)));
    }

    /** Returns a hint about the selected columns that look encoded. It applies only to events without a schema. */
    public Optional<String> hint() {
        List<String> types = new ArrayList<>();
        columns.forEach((name, column) -> column.likelyType(name)
                .filter(type -> !projection.hasFormat(name)
                        && (projection.has(Projection.Extra.ALL_COLUMNS)
                                || projection.paths().stream().anyMatch(name::equalsIgnoreCase)))
                .ifPresent(type -> types.add(YamlText.key(name) + ": " + type)));
        return Optional.of(types)
                .filter(some -> !some.isEmpty())
                .map(some -> "the events have no schema, and some values look encoded; to decode them, add types: {"
                        + String.join(", ", some) + "}");
    }
}
