package dq.stream;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads one topic. Methods throw {@link RunException}, and those that query the broker may run on any thread. */
interface TopicReader extends AutoCloseable {
    /** A topic's id and its current start and end offsets. A topic that was deleted and recreated has a new id. */
    record Extent(String id, Map<Integer, Long> starts, Map<Integer, Long> ends) {}

    Extent extent();

    Map<Integer, Long> committed(String group);

    /** Returns the offset up to which each partition can be read, which stops at the first open transaction. */
    Map<Integer, Long> readableEnds(Consumer<String> warnings);

    /** Returns the same offsets as {@link #readableEnds}, without waiting for open transactions to finish. */
    default Map<Integer, Long> stableEnds() {
        return readableEnds(warning -> {});
    }

    /** Returns the first offset at or after the timestamp, for each partition that has such a record. */
    Map<Integer, Long> offsetsAt(long time);

    /** Adds a partition to those being read, starting at the given offset. */
    void follow(int partition, long offset);

    /** Pauses these partitions, and resumes the others. */
    void pause(Set<Integer> partitions);

    /** Emits the records that arrive within the wait, and returns the next offset of each partition that advanced. */
    Map<Integer, Long> poll(Duration wait, Consumer<ConsumerRecord<byte[], byte[]>> records);

    @Override
    void close();
}
