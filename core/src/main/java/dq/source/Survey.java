package dq.source;

import dq.decode.Unreadable;
import dq.engine.Selection;
import dq.kafka.BoundedRead;
import dq.kafka.Cluster;
import dq.kafka.KafkaSettings;
import dq.result.OffsetRange;
import dq.run.RemoteTopicReader.Receiver;
import dq.run.RemoteTopicReader.Stray;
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
public final class Survey implements Workers.Errand<Survey.Found> {
    /** With this much of strays, the rest of the range is left for the next survey. */
    private static final int MOST_STRAY_BYTES = 4 << 20;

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
        private final Map<Long, Stray> strays = new HashMap<>();
        private long[] runs = new long[96];
        private int size;
        private long next;
        private long strayBytes;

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

    private final Recipe recipe;
    private final Selection selection;
    private final KafkaSettings kafka;
    private final int partition;
    private final OffsetRange range;
    private final Bounds bounds;

    public Survey(
            Source source, Selection selection, KafkaSettings kafka, int partition, OffsetRange range, Bounds bounds) {
        recipe = new Recipe(source.origin());
        this.selection = selection;
        this.kafka = kafka;
        this.partition = partition;
        this.range = range;
        this.bounds = bounds;
    }

    @Override
    public Found run() {
        KafkaSource source = recipe.source().topic();
        Messages messages = new Messages(source, selection);
        Found found = new Found(partition);
        Cluster cluster = source.cluster(kafka);
        try {
            found.next = BoundedRead.range(
                    cluster,
                    new TopicPartition(source.topic().name(), partition),
                    range.start(),
                    range.endExclusive(),
                    record -> note(record, messages, found),
                    () -> found.strayBytes > MOST_STRAY_BYTES);
        } catch (KafkaException e) {
            throw source.failure(cluster, e);
        }
        found.runs = Arrays.copyOf(found.runs, found.size);
        return found;
    }

    private void note(ConsumerRecord<byte[], byte[]> record, Messages messages, Found found) {
        long time = record.timestamp();
        found.add(record.offset(), time);
        Stray stray;
        try {
            byte[] row = messages.row(record);
            messages.withColumns(record, row);
            if (time >= 0
                    && (record.offset() < bounds.seen() || (time >= bounds.lateBefore() && time <= bounds.latest()))) {
                return;
            }
            stray = new Stray(record.value(), row, null);
        } catch (Unreadable e) {
            stray = new Stray(record.value(), null, String.valueOf(e.getMessage()));
        }
        found.strays.put(record.offset(), stray);
        found.strayBytes += STRAY_OVERHEAD + Math.max(0, record.serializedValueSize());
    }
}
