package dq.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dq.engine.ChangeColumns;
import dq.engine.Projection;
import dq.format.debezium.ChangeDecoder;
import dq.format.debezium.ChangeEvent;
import dq.format.debezium.ConnectJson;
import dq.format.debezium.Envelope;
import dq.format.text.TextFormat;
import dq.io.RecordReader;
import dq.spi.RowWriter;
import dq.spi.ValueDecoder;
import dq.value.JsonRowEncoder;
import dq.value.MalformedRecordException;
import dq.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Removes the framing, encoding and envelope from Kafka records, for both batches and streams. Not thread-safe. */
public final class KafkaRecordDecoder {
    private final KafkaSource source;
    private final ValueDecoder decoder;
    private final List<String> columns;
    private final JsonRowEncoder json = new JsonRowEncoder();
    private final @Nullable ChangeDecoder changes;
    private final ChangeHistory history = new ChangeHistory();
    private final boolean deleteRows;
    private boolean schemaless;

    public KafkaRecordDecoder(KafkaSource source, Projection projection) {
        this.source = source;
        decoder = source.decoders().get();
        columns = KafkaColumns.among(projection, source);
        changes = source.envelope() == null ? null : new ChangeDecoder(source.envelope(), projection);
        deleteRows = projection.has(Projection.Extra.DELETES);
    }

    /** Decodes a record. Each partition's records must come in order. */
    public DecodedRecord decode(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        if (changes != null) {
            return decode(record, changes);
        }
        byte[] row = record.value() == null ? null : row(record);
        byte[] kept = row == null && deleteRows ? new byte[0] : row;
        return new DecodedRecord(null, row, withColumns(record, null, kept), false);
    }

    private byte[] row(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        byte[] value = record.value();
        requireShort(value);
        byte[] asIs = source.text() ? value : decoder.asJson(value, record.headers());
        if (asIs != null) {
            return asIs;
        }
        Object decoded = decoder.decode(value, record.headers());
        return decoded instanceof Map<?, ?> row
                ? json.object(row)
                : json.object(TextFormat.HEADER, new @Nullable Object[] {decoded});
    }

    private DecodedRecord decode(ConsumerRecord<byte[], byte[]> record, ChangeDecoder events)
            throws MalformedRecordException {
        ChangeEvent change = change(record, events);
        boolean redundant = history.add(record, change);
        if (change.row() != null) {
            byte[] row = json.object(change.row());
            return new DecodedRecord(change, row, withColumns(record, change, row), false);
        }
        // In Debezium's own envelope the delete is the event, and a tombstone only serves compaction.
        boolean isRow = deleteRows && !redundant && (record.value() != null || source.envelope() == Envelope.CONNECT);
        if (!isRow) {
            return new DecodedRecord(change, null, null, redundant);
        }
        Map<?, ?> identity = events.row(
                key(record) instanceof Map<?, ?> fields
                        ? fields
                        : change.details().get("before"));
        return new DecodedRecord(
                change,
                null,
                withColumns(record, change, identity == null ? new byte[0] : json.object(identity)),
                false);
    }

    private ChangeEvent change(ConsumerRecord<byte[], byte[]> record, ChangeDecoder events)
            throws MalformedRecordException {
        return events.decode(record.value() == null ? null : value(record));
    }

    /** Decodes the value of a record that has one, without opening any envelope. */
    @Nullable
    Object value(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        requireShort(record.value());
        return decoder.decode(record.value(), record.headers());
    }

    /** Lets the decoder learn from a change event how its columns are encoded, before any record is decoded. */
    void preview(ConsumerRecord<byte[], byte[]> record) {
        try {
            if (changes != null && change(record, changes).row() != null) {
                schemaless |= record.value()[0] == '{' && !ConnectJson.hasSchema(record.value());
            }
        } catch (MalformedRecordException e) {
            // It is reported when it is decoded.
        }
    }

    /** Reports what the change events have shown about their columns. */
    void finish(RowWriter rows) {
        if (changes != null) {
            changes.forEachStoredType(rows::storeAs);
            changes.hint().filter(hint -> schemaless).ifPresent(hint -> rows.warnOfSample(List.of(hint)));
        }
    }

    private static void requireShort(byte[] value) throws MalformedRecordException {
        if (value.length > RecordReader.MAX_LENGTH) {
            throw new MalformedRecordException(RecordReader.TOO_LONG);
        }
    }

    /** Returns the row, prefixed with the metadata columns that the rules name, such as {@code _offset}. */
    private byte @Nullable [] withColumns(
            ConsumerRecord<byte[], byte[]> record, @Nullable ChangeEvent change, byte @Nullable [] row)
            throws MalformedRecordException {
        if (row == null || columns.isEmpty()) {
            return row;
        }
        boolean delete = change == null ? record.value() == null : change.row() == null;
        List<@Nullable String> values = new ArrayList<>();
        for (String column : columns) {
            values.add(
                    switch (column) {
                        case ChangeColumns.DELETED -> delete ? keyText(record) : null;
                        case ChangeColumns.KNOWN -> history.knownColumns(record.partition());
                        default ->
                            change != null && changes != null && KafkaColumns.isOfEvent(column)
                                    ? KafkaColumns.value(column, change, changes)
                                    : KafkaColumns.value(column, record, this);
                    });
        }
        return KafkaColumns.join(values, row);
    }

    /** Returns the key's value. A key of one field counts as that field, as a pipeline may unwrap it. */
    private String keyText(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        Object key = key(record);
        return key instanceof Map<?, ?> fields
                ? fields.size() == 1
                        ? ValueText.of(fields.values().iterator().next())
                        : ValueText.of(json.object(new TreeMap<Object, Object>(fields)))
                : ValueText.of(requireNonNullElse(key, ""));
    }

    /** Returns the fields of a key that is a JSON object, or else the key's bytes. */
    @Nullable
    Object key(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        byte[] key = record.key() == null ? null : canonicalKey(record);
        try {
            return key != null && key.length > 0 && key[0] == '{' ? ConnectJson.read(key, 0) : key;
        } catch (MalformedRecordException notJson) {
            return key;
        }
    }

    /** Returns a canonical form of the key, so that equal keys have equal bytes under any schema. */
    byte[] canonicalKey(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        Object decoded;
        try {
            decoded = decoder.decodeKey(record.key(), record.headers());
        } catch (MalformedRecordException e) {
            throw new MalformedRecordException("its key: " + e.getMessage());
        }
        if (changes != null && decoded instanceof byte[] bytes && ConnectJson.hasSchema(bytes)) {
            decoded = ConnectJson.read(bytes, 0);
        }
        return decoded instanceof byte[] bytes
                ? bytes
                : decoded instanceof Map<?, ?> members
                        ? json.object(members)
                        : ValueText.of(decoded).getBytes(UTF_8);
    }
}
