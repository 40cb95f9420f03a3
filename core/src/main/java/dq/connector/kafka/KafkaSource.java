package dq.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.engine.ChangeColumns;
import dq.engine.Projection;
import dq.format.debezium.Envelope;
import dq.format.text.TextFormat;
import dq.io.Address;
import dq.io.Utf8;
import dq.kafka.KafkaClients;
import dq.kafka.KafkaSettings;
import dq.kafka.TopicMetadata;
import dq.result.OffsetRange;
import dq.result.Position;
import dq.result.Positions;
import dq.spi.DataSource;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.spi.ValueDecoder;
import dq.value.MalformedRecordException;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * A configured Kafka topic. A batch reads its committed records up to the current end, through {@link #splits}. A
 * stream polls the topic itself, and uses only the {@link KafkaRecordDecoder} and {@link #writer}.
 *
 * @param text whether each value is plain text, instead of being decoded into a JSON row
 * @param time the column that holds each record's time in a stream, or null for the Kafka timestamp
 * @param properties the source's own settings for Kafka's clients
 */
public record KafkaSource(
        Address.Topic topic,
        Supplier<ValueDecoder> decoders,
        boolean text,
        Charset encoding,
        @Nullable Envelope envelope,
        TopicOptions options,
        @Nullable TimeField time,
        Map<String, String> properties)
        implements DataSource {
    /** The assumed size of a Kafka record, for estimating the size of a split. */
    static final int RECORD_BYTES = 128;

    /** Returns the clients for the topic's cluster, with the source's own client properties. */
    public KafkaClients clients(KafkaSettings kafka) {
        return kafka.clients(topic, properties);
    }

    /** Returns whether no key limits which records count, so that a stream divides the topic into windows. */
    public boolean isUnbounded() {
        return !options.bounded();
    }

    /** Returns whether a batch keeps only each key's last value. This is the default for Debezium's envelope. */
    public boolean keepsLatestPerKey() {
        return Objects.requireNonNullElse(options.latestPerKey(), envelope == Envelope.DEBEZIUM);
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        try (TopicMetadata topics = clients(request.context().kafka()).topics()) {
            if (envelope != null
                    && request.columns().has(Projection.Extra.MAY_BE_MISSING)
                    && topics.find(topic.name()).isEmpty()) {
                request.warn(
                        "there is no topic " + Words.quoted(topic.name()) + ", as for a table that never had a row");
                return List.of();
            }
            TopicMetadata.Layout layout = topics.describe(topic.name());
            SortedMap<Integer, OffsetRange> ranges = new TopicRanges(this, request).of(topics, layout.partitions());
            // One reader must see all records of a key, to find the last one or the value that an event leaves out.
            return keepsLatestPerKey() || envelope != null
                    ? List.of(new KafkaSplit(layout.id(), ranges, null))
                    : KafkaSplit.plan(layout.id(), ranges, null, request.splitBytes());
        }
    }

    @Override
    public List<StoredColumn> metadataColumns(Projection columns) {
        return KafkaColumns.among(columns, this).stream()
                .map(name -> new StoredColumn(
                        name,
                        Spelling.fold(name).equals(KafkaColumns.TIMESTAMP)
                                ? StoredType.Scalar.TIMESTAMP
                                : StoredType.Scalar.UNKNOWN))
                .toList();
    }

    @Override
    public List<String> fixedHeader() {
        return text ? TextFormat.HEADER : List.of();
    }

    @Override
    public boolean hasTimestamps() {
        return true;
    }

    @Override
    public Optional<Positions> positions() {
        String name = topic.name();
        return Optional.of(id -> new Position.InTopic(name, TopicIds.partition(id), TopicIds.offset(id)));
    }

    /** Receives {@link DecodedRecord#stored}. The bytes are null for a tombstone. */
    public interface Receiver {
        void accept(long id, long time, byte @Nullable [] bytes, int start, int end);
    }

    /** Creates a receiver that writes records as rows. */
    public Receiver writer(Projection columns, RowWriter rows) {
        List<String> names = KafkaColumns.among(columns, this);
        int metadata = names.size();
        int deleted = names.indexOf(ChangeColumns.DELETED);
        if (text) {
            rows.header(TextFormat.HEADER, "");
        }
        return (id, time, bytes, start, end) -> {
            rows.identify(id, time);
            if (bytes == null) {
                rows.tombstone();
            } else if (metadata == 0) {
                write(bytes, start, end, rows);
            } else {
                ByteBuffer joined = ByteBuffer.wrap(bytes, start, end - start);
                List<@Nullable String> values = KafkaColumns.split(joined, metadata);
                rows.metadata(values);
                if (deleted >= 0 && values.get(deleted) != null) {
                    writeDelete(bytes, joined.position(), end, rows);
                } else {
                    write(bytes, joined.position(), end, rows);
                }
            }
        };
    }

    /** Writes the row that stands for a delete. It has the fields of the key, or is empty. */
    private void writeDelete(byte[] row, int start, int end, RowWriter rows) {
        rows.beginDelete();
        if (text) {
            rows.cells(new String[1], new String[1]);
        } else if (start < end) {
            rows.json(row, start, end);
        } else {
            rows.json("{}".getBytes(UTF_8), 0, 2);
        }
    }

    private void write(byte[] value, int start, int end, RowWriter rows) {
        try {
            boolean asIs = encoding.equals(UTF_8);
            byte[] utf8 = asIs ? value : toUtf8(value, start, end);
            if (text) {
                TextFormat.write(utf8, asIs ? start : 0, asIs ? end : utf8.length, rows);
            } else {
                rows.json(utf8, asIs ? start : 0, asIs ? end : utf8.length);
            }
        } catch (MalformedRecordException e) {
            rows.malformed(Utf8.readable(value, start, end), String.valueOf(e.getMessage()));
        }
    }

    byte[] toUtf8(byte[] bytes, int start, int end) throws MalformedRecordException {
        try {
            return encoding.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, start, end - start))
                    .toString()
                    .getBytes(UTF_8);
        } catch (CharacterCodingException e) {
            throw new MalformedRecordException("not " + encoding + ", which the encoding key says");
        }
    }

    /** Converts a failed read into an exception with a message for the user. */
    public RunException failure(KafkaClients clients, KafkaException cause) {
        return cause instanceof OffsetOutOfRangeException gone
                ? new RunException(
                        "Cannot read topic " + topic.name() + " at " + clients.servers() + ": the records at "
                                + gone.offsetOutOfRangePartitions() + " were deleted before they were read; run again",
                        cause)
                : clients.failure("read topic " + topic.name(), cause);
    }

    /** Returns only the topic's address, because the properties may hold a password. */
    @Override
    public String toString() {
        return topic.toString();
    }
}
