package dq.stream;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** One topic. Calls fail with a {@link RunException}. Those that ask the broker may come from any thread. */
interface TopicReader extends AutoCloseable {
    /** A topic as it is now. One that was deleted and made again has another id. */
    record Extent(String id, Map<Integer, Long> starts, Map<Integer, Long> ends) {}

    Extent extent();

    Map<Integer, Long> committed(String group);

    /** How far each partition can be read, short of any open transaction. */
    Map<Integer, Long> readableEnds(Consumer<String> warnings);

    /** Likewise, at once. */
    default Map<Integer, Long> stableEnds() {
        return readableEnds(warning -> {});
    }

    /** The first offset with that timestamp or a later one, in the partitions that have one. */
    Map<Integer, Long> offsetsAt(long time);

    /** Also reads that partition from now on. */
    void follow(int partition, long offset);

    /** Pauses these partitions, and resumes the others. */
    void pause(Set<Integer> partitions);

    /** Hands over what arrives within that time, and returns the next offset of each partition that moved. */
    Map<Integer, Long> poll(Duration wait, Consumer<ConsumerRecord<byte[], byte[]>> records);

    @Override
    void close();
}
