package dq.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.decode.Change;
import dq.decode.Envelope;
import dq.decode.Unreadable;
import dq.decode.Values;
import dq.engine.Selection;
import dq.spi.ValueDecoder;
import dq.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Takes the framing, the encoding and the envelope off Kafka records, in a batch and in a stream alike. For one thread. */
public final class Messages {
    private final KafkaSource source;
    private final ValueDecoder decoder;
    private final List<String> columns;
    private final Values json = new Values();

    public Messages(KafkaSource source, Selection selection) {
        this.source = source;
        decoder = source.decoders().get();
        columns = KafkaColumns.among(selection);
    }

    /** The record's row as JSON, or as its text in a topic of text. Null if the record deletes its key. */
    public byte @Nullable [] row(ConsumerRecord<byte[], byte[]> record) throws Unreadable {
        byte[] value = record.value();
        if (value == null || source.envelope() != null) {
            return change(record).row();
        }
        requireShort(value);
        byte[] asIs = source.text() ? value : decoder.asJson(value);
        if (asIs != null) {
            return asIs;
        }
        Object decoded = decoder.decode(value);
        return decoded instanceof Map<?, ?> row
                ? json.object(row)
                : json.object(TextFormat.HEADER, new @Nullable Object[] {decoded});
    }

    Change change(ConsumerRecord<byte[], byte[]> record) throws Unreadable {
        byte[] value = record.value();
        Envelope envelope = source.envelope();
        if (value == null || envelope == null) {
            return value == null
                    ? new Change(Change.Effect.DELETES, null)
                    : new Change(Change.Effect.ADDS, row(record));
        }
        requireShort(value);
        return envelope.unwrap(decoder.decode(value), json);
    }

    private static void requireShort(byte[] value) throws Unreadable {
        if (value.length > RecordReader.LONGEST) {
            throw new Unreadable(RecordReader.TOO_LONG);
        }
    }

    /** The row with the Kafka columns that the rules name, such as {@code _offset}, in front of it. */
    public byte @Nullable [] withColumns(ConsumerRecord<byte[], byte[]> record, byte @Nullable [] row)
            throws Unreadable {
        if (row == null || columns.isEmpty()) {
            return row;
        }
        List<@Nullable String> values = new ArrayList<>();
        for (String column : columns) {
            values.add(KafkaColumns.value(column, record, this));
        }
        return KafkaColumns.join(values, row);
    }

    /** Bytes that are equal for equal keys, under any schema. */
    byte[] identity(byte[] key) throws Unreadable {
        Object decoded;
        try {
            decoded = decoder.decodeKey(key);
        } catch (Unreadable e) {
            throw new Unreadable("its key: " + e.getMessage());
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
