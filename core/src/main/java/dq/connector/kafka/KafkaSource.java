package dq.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.Spelling;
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
import dq.spi.StoredColumn;
import dq.spi.ValueDecoder;
import dq.value.MalformedRecordException;
import dq.value.StoredType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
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

    /** Returns whether a batch keeps only each key's last value. This is the default for a topic of change events. */
    boolean keepsLatestPerKey() {
        return Objects.requireNonNullElse(options.latestPerKey(), envelope != null);
    }

    @Override
    public List<Split> splits(ScanRequest request) {
        long since = options.sinceMillis(request.now());
        try (TopicMetadata topics = clients(request.context().kafka()).topics()) {
            TopicMetadata.Layout layout = topics.describe(topic.name());
            Map<TopicPartition, Long> starts = topics.starts(layout.partitions());
            Map<TopicPartition, Long> ends = topics.readableEnds(layout.partitions(), request::warn);
            // Timestamps can be out of order, so the time index can say where to start but not where to stop.
            Map<TopicPartition, Long> first = since > 0 ? topics.offsetsAt(layout.partitions(), since) : starts;
            SortedMap<Integer, OffsetRange> ranges = new TreeMap<>();
            ends.forEach((partition, end) -> {
                long offset = first.getOrDefault(partition, -1L);
                ranges.put(partition.partition(), new OffsetRange(offset < 0 ? end : Math.min(offset, end), end));
            });
            return keepsLatestPerKey()
                    ? List.of(new KafkaSplit(layout.id(), ranges, null))
                    : KafkaSplit.plan(layout.id(), ranges, null, request.splitBytes());
        }
    }

    @Override
    public List<StoredColumn> metadataColumns(Projection columns) {
        return KafkaColumns.among(columns).stream()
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

    /** Receives the output of {@link KafkaRecordDecoder#withColumns}. The bytes are null for a tombstone. */
    public interface Receiver {
        void accept(long id, long time, byte @Nullable [] bytes, int start, int end);
    }

    /** Creates a receiver that writes records as rows. */
    public Receiver writer(Projection columns, RowWriter rows) {
        int metadata = KafkaColumns.among(columns).size();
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
                rows.metadata(KafkaColumns.split(joined, metadata));
                write(bytes, joined.position(), end, rows);
            }
        };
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
