package dq.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.Spelling;
import dq.engine.ChangeColumns;
import dq.engine.Projection;
import dq.format.debezium.ChangeDecoder;
import dq.format.debezium.ChangeEvent;
import dq.value.JsonRowEncoder;
import dq.value.JsonValue;
import dq.value.MalformedRecordException;
import dq.value.ValueText;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A topic's metadata columns, such as {@code _key} and {@code _offset}. They exist only if a rule names them. */
final class KafkaColumns {

    static final String TIMESTAMP = "_timestamp";

    private static final String HEADER = "_headers.";
    private static final Pattern OF_RECORD = Pattern.compile("(?s)_key|_timestamp|_partition|_offset|_headers\\..+");
    private static final Pattern OF_EVENT = Pattern.compile("(?is)_op|_(before|source)\\..+");
    private static final int NULL = -1;

    private KafkaColumns() {}

    /** Returns the projection's paths that may refer to a metadata column, and the hidden columns that it asks for. */
    static List<String> among(Projection projection, KafkaSource source) {
        List<String> names = new ArrayList<>();
        projection.paths().stream()
                .filter(name -> OF_RECORD.matcher(Spelling.fold(name)).matches()
                        || (source.envelope() != null && isOfEvent(name)))
                .forEach(names::add);
        if (projection.has(Projection.Extra.DELETES)) {
            names.add(ChangeColumns.DELETED);
        }
        if (projection.has(Projection.Extra.KNOWN_COLUMNS)) {
            names.add(ChangeColumns.KNOWN);
        }
        if (projection.has(Projection.Extra.HEADERS)) {
            names.add(ChangeColumns.HEADERS);
        }
        if (projection.has(Projection.Extra.RECORDS)) {
            names.add(ChangeColumns.SHOWN_KEY);
        }
        return names;
    }

    /** Returns whether the column comes from a change event's envelope. */
    static boolean isOfEvent(String name) {
        return OF_EVENT.matcher(name).matches();
    }

    /** Returns the value of {@code _op}, or of a path under {@code _before} or {@code _source}. */
    static @Nullable String value(String name, ChangeEvent change, ChangeDecoder decoder)
            throws MalformedRecordException {
        String[] steps = name.substring(1).split("\\.", -1);
        Object value = change.details().get(Spelling.fold(steps[0]));
        value = steps[0].equalsIgnoreCase("before") ? decoder.row(value) : value;
        for (int i = 1; i < steps.length; i++) {
            value = value instanceof Map<?, ?> members ? member(members, steps[i]) : null;
        }
        if (value == null || value instanceof String || value instanceof Number) {
            return value == null ? null : ValueText.of(value);
        }
        // Any other value gets the text that it would have as a column of the row.
        return JsonValue.parse(new String(new JsonRowEncoder().object(Map.of("", value)), UTF_8))
                .map(row -> requireNonNull(((JsonValue.Members) row).members().get(""))
                        .text())
                .orElse(null);
    }

    private static @Nullable Object member(Map<?, ?> members, String name) {
        return members.get(
                members.containsKey(name)
                        ? name
                        : members.keySet().stream()
                                .map(String::valueOf)
                                .filter(name::equalsIgnoreCase)
                                .findFirst()
                                .orElse(name));
    }

    static @Nullable String value(String name, ConsumerRecord<byte[], byte[]> record, KafkaRecordDecoder decoder)
            throws MalformedRecordException {
        return switch (Spelling.fold(name)) {
            case ChangeColumns.KEY -> record.key() == null ? null : ValueText.of(decoder.canonicalKey(record));
            case ChangeColumns.SHOWN_KEY -> shownKey(record, decoder);
            case TIMESTAMP -> record.timestamp() < 0 ? null : ValueText.of(Instant.ofEpochMilli(record.timestamp()));
            case ChangeColumns.HEADERS -> headers(record);
            case "_partition" -> Integer.toString(record.partition());
            case "_offset" -> Long.toString(record.offset());
            default -> header(name.strip().substring(HEADER.length()), record);
        };
    }

    private static @Nullable String shownKey(ConsumerRecord<byte[], byte[]> record, KafkaRecordDecoder decoder) {
        try {
            return value(ChangeColumns.KEY, record, decoder);
        } catch (MalformedRecordException undecodable) {
            return ValueText.of(record.key());
        }
    }

    private static @Nullable String headers(ConsumerRecord<byte[], byte[]> record) {
        Map<String, byte @Nullable []> all = new HashMap<>();
        record.headers().forEach(header -> all.put(header.key(), header.value()));
        return all.isEmpty() ? null : new String(new JsonRowEncoder().object(all), UTF_8);
    }

    /** Returns the value of the last header with this name, as Kafka's own clients do. */
    private static @Nullable String header(String name, ConsumerRecord<byte[], byte[]> record) {
        Header found = record.headers().lastHeader(name);
        if (found == null) {
            for (Header header : record.headers()) {
                found = header.key().equalsIgnoreCase(name) ? header : found;
            }
        }
        return found == null || found.value() == null ? null : ValueText.of(found.value());
    }

    /** Prepends metadata values to a row, so that both can be buffered as one array until their window closes. */
    static byte[] join(List<@Nullable String> values, byte[] row) {
        List<byte @Nullable []> parts = values.stream()
                .<byte @Nullable []>map(value -> value == null ? null : value.getBytes(UTF_8))
                .toList();
        ByteBuffer joined = ByteBuffer.allocate(row.length
                + parts.stream()
                        .mapToInt(part -> Integer.BYTES + (part == null ? 0 : part.length))
                        .sum());
        for (byte @Nullable [] part : parts) {
            joined.putInt(part == null ? NULL : part.length).put(part == null ? new byte[0] : part);
        }
        return joined.put(row).array();
    }

    /** Reads {@code count} values from the output of {@link #join}, and leaves the buffer at the start of the row. */
    static List<@Nullable String> split(ByteBuffer joined, int count) {
        List<@Nullable String> values = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int length = joined.getInt();
            byte[] part = new byte[Math.max(0, length)];
            joined.get(part);
            values.add(length == NULL ? null : new String(part, UTF_8));
        }
        return values;
    }
}
