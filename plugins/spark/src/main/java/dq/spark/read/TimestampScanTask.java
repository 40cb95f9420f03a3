package dq.spark.read;

import dq.connector.SourceConfig;
import dq.connector.kafka.KafkaRecordDecoder;
import dq.connector.kafka.KafkaSource;
import dq.engine.Projection;
import dq.kafka.BoundedReader;
import dq.kafka.KafkaClients;
import dq.kafka.KafkaSettings;
import dq.result.OffsetRange;
import dq.run.RemoteTopicReader.Receiver;
import dq.run.RemoteTopicReader.UnwindowedRecord;
import dq.value.MalformedRecordException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Has a worker read a range of offsets for their timestamps, which is all that placing a record in a window takes.
 * Only a stray comes back whole, since it is reported without a window.
 */
public final class TimestampScanTask implements DistributedEngine.Task<TimestampScanTask.Found> {
    /** With this much of strays, the rest of the range is left for the next survey. */
    private static final int MAX_UNWINDOWED_BYTES = 4 << 20;

    private static final int STRAY_OVERHEAD = 64;

    /**
     * What makes a record a stray, besides being unreadable or without a timestamp.
     *
     * @param seen the offset from which records have not been reported
     * @param lateBefore the least timestamp that is on time
     * @param latest the greatest that is believed
     */
    public record Bounds(long seen, long lateBefore, long latest) implements Serializable {}

    /** The answer. Neighbours with one timestamp take three numbers together: the first offset, the count and the time. */
    public static final class Found implements Serializable {
        public final int partition;
        private final Map<Long, UnwindowedRecord> strays = new HashMap<>();
        private long[] runs = new long[96];
        private int size;
        private long next;
        private long unwindowedBytes;

        private Found(int partition) {
            this.partition = partition;
        }

        private void add(long offset, long time) {
            if (size > 0 && runs[size - 1] == time && runs[size - 3] + runs[size - 2] == offset) {
                runs[size - 2]++;
                return;
            }
            runs = size < runs.length ? runs : Arrays.copyOf(runs, 2 * size);
            runs[size++] = offset;
            runs[size++] = 1;
            runs[size++] = time;
        }

        /** The offset to go on from. */
        public long next() {
            return next;
        }

        public void replay(Receiver receiver) {
            for (int run = 0; run < size; run += 3) {
                for (long offset = runs[run]; offset < runs[run] + runs[run + 1]; offset++) {
                    receiver.accept(partition, offset, runs[run + 2], strays.isEmpty() ? null : strays.get(offset));
                }
            }
        }
    }

    private final SerializableSourceConfig config;
    private final Projection projection;
    private final KafkaSettings kafka;
    private final int partition;
    private final OffsetRange range;
    private final Bounds bounds;

    public TimestampScanTask(
            SourceConfig source,
            Projection projection,
            KafkaSettings kafka,
            int partition,
            OffsetRange range,
            Bounds bounds) {
        config = new SerializableSourceConfig(source.origin());
        this.projection = projection;
        this.kafka = kafka;
        this.partition = partition;
        this.range = range;
        this.bounds = bounds;
    }

    @Override
    public Found run() {
        KafkaSource source = config.source().topic();
        KafkaRecordDecoder decoder = new KafkaRecordDecoder(source, projection);
        Found found = new Found(partition);
        KafkaClients clients = source.cluster(kafka);
        try {
            found.next = BoundedReader.range(
                    clients,
                    new TopicPartition(source.topic().name(), partition),
                    range.start(),
                    range.endExclusive(),
                    record -> note(record, decoder, found),
                    () -> found.unwindowedBytes > MAX_UNWINDOWED_BYTES);
        } catch (KafkaException e) {
            throw source.failure(clients, e);
        }
        found.runs = Arrays.copyOf(found.runs, found.size);
        return found;
    }

    private void note(ConsumerRecord<byte[], byte[]> record, KafkaRecordDecoder decoder, Found found) {
        long time = record.timestamp();
        found.add(record.offset(), time);
        UnwindowedRecord unwindowed;
        try {
            byte[] row = decoder.row(record);
            decoder.withColumns(record, row);
            if (time >= 0
                    && (record.offset() < bounds.seen() || (time >= bounds.lateBefore() && time <= bounds.latest()))) {
                return;
            }
            unwindowed = new UnwindowedRecord(record.value(), row, null);
        } catch (MalformedRecordException e) {
            unwindowed = new UnwindowedRecord(record.value(), null, String.valueOf(e.getMessage()));
        }
        found.strays.put(record.offset(), unwindowed);
        found.unwindowedBytes += STRAY_OVERHEAD + Math.max(0, record.serializedValueSize());
    }
}
