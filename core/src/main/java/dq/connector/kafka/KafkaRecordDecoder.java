package dq.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.engine.Projection;
import dq.format.debezium.ChangeEvent;
import dq.format.debezium.Envelope;
import dq.format.text.TextFormat;
import dq.io.RecordReader;
import dq.spi.ValueDecoder;
import dq.value.JsonRowEncoder;
import dq.value.MalformedRecordException;
import dq.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Removes the framing, encoding and envelope from Kafka records, for both batches and streams. Not thread-safe. */
public final class KafkaRecordDecoder {
    private final KafkaSource source;
    private final ValueDecoder decoder;
    private final List<String> columns;
    private final JsonRowEncoder json = new JsonRowEncoder();

    public KafkaRecordDecoder(KafkaSource source, Projection projection) {
        this.source = source;
        decoder = source.decoders().get();
        columns = KafkaColumns.among(projection);
    }

    /** Returns the record's row as JSON, or as plain text in a text topic. Returns null if the record is a delete. */
    public byte @Nullable [] row(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        byte[] value = record.value();
        if (value == null || source.envelope() != null) {
            return change(record).row();
        }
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

    ChangeEvent change(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        byte[] value = record.value();
        Envelope envelope = source.envelope();
        if (value == null || envelope == null) {
            return value == null
                    ? new ChangeEvent(ChangeEvent.Effect.DELETES, null)
                    : new ChangeEvent(ChangeEvent.Effect.ADDS, row(record));
        }
        requireShort(value);
        return envelope.unwrap(decoder.decode(value, record.headers()), json);
    }

    private static void requireShort(byte[] value) throws MalformedRecordException {
        if (value.length > RecordReader.MAX_LENGTH) {
            throw new MalformedRecordException(RecordReader.TOO_LONG);
        }
    }

    /** Returns the row, prefixed with the metadata columns that the rules name, such as {@code _offset}. */
    public byte @Nullable [] withColumns(ConsumerRecord<byte[], byte[]> record, byte @Nullable [] row)
            throws MalformedRecordException {
        if (row == null || columns.isEmpty()) {
            return row;
        }
        List<@Nullable String> values = new ArrayList<>();
        for (String column : columns) {
            values.add(KafkaColumns.value(column, record, this));
        }
        return KafkaColumns.join(values, row);
    }

    /** Returns a canonical form of the key, so that equal keys have equal bytes under any schema. */
    byte[] canonicalKey(ConsumerRecord<byte[], byte[]> record) throws MalformedRecordException {
        Object decoded;
        try {
            decoded = decoder.decodeKey(record.key(), record.headers());
        } catch (MalformedRecordException e) {
            throw new MalformedRecordException("its key: " + e.getMessage());
        }
        Envelope envelope = source.envelope();
        if (envelope != null && decoded instanceof byte[] bytes) {
            decoded = envelope.unwrapKey(bytes);
        }
        return decoded instanceof byte[] bytes
                ? bytes
                : decoded instanceof Map<?, ?> members
                        ? json.object(members)
                        : ValueText.of(decoded).getBytes(UTF_8);
    }
}
