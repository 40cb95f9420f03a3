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
 * Reads a range of offsets on an executor and returns their timestamps, which is enough to assign records to windows.
 * Only unwindowed records (malformed, or with an unusable time) come back whole, because they are reported separately.
 */
public final class TimestampScanTask implements DistributedEngine.Task<TimestampScanTask.Found> {
    /** Once the unwindowed records reach this size, the rest of the range is left for the next scan. */
    private static final int MAX_UNWINDOWED_BYTES = 4 << 20;

    private static final int RECORD_OVERHEAD = 64;

    /**
     * The limits outside which a record is unwindowed. Malformed records and those without a timestamp always are.
     *
     * @param seen the first offset that has not been reported yet
     * @param lateBefore the earliest timestamp that is on time
     * @param latest the latest timestamp that is plausible
     */
    public record Bounds(long seen, long lateBefore, long latest) implements Serializable {}

    /** The scan's result. Consecutive records with one timestamp are stored as first offset, count and time. */
    public static final class Found implements Serializable {
        public final int partition;
        private final Map<Long, UnwindowedRecord> unwindowed = new HashMap<>();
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

        /** Returns the offset at which the next scan should start. */
        public long next() {
            return next;
        }

        public void replay(Receiver receiver) {
            for (int run = 0; run < size; run += 3) {
                for (long offset = runs[run]; offset < runs[run] + runs[run + 1]; offset++) {
                    receiver.accept(
                            partition, offset, runs[run + 2], unwindowed.isEmpty() ? null : unwindowed.get(offset));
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
        KafkaClients clients = source.clients(kafka);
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
            byte[] row = decoder.decode(record).row();
            if (time >= 0
                    && (record.offset() < bounds.seen() || (time >= bounds.lateBefore() && time <= bounds.latest()))) {
                return;
            }
            unwindowed = new UnwindowedRecord(record.value(), row, null);
        } catch (MalformedRecordException e) {
            unwindowed = new UnwindowedRecord(record.value(), null, String.valueOf(e.getMessage()));
        }
        found.unwindowed.put(record.offset(), unwindowed);
        found.unwindowedBytes += RECORD_OVERHEAD + Math.max(0, record.serializedValueSize());
    }
}
