package dq.kafka;

import static java.util.Objects.requireNonNull;

import dq.Words;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads partitions between fixed offsets, using a consumer that it assigns to them. Not thread-safe. */
public final class BoundedReader {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration MAX_STALL = Duration.ofSeconds(60);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Long> ends;
    private final Map<TopicPartition, Long> positions;
    private long lastProgress = System.nanoTime();

    public BoundedReader(
            KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
        this.consumer = consumer;
        this.ends = ends;
        this.positions = new HashMap<>(starts);
        consumer.assign(starts.keySet());
        starts.forEach(consumer::seek);
    }

    /**
     * Reads one partition with a new consumer, until the range ends or {@code enough} returns true.
     *
     * @return the next offset to read
     * @throws KafkaException as {@link #poll} does
     */
    public static long range(
            KafkaClients clients,
            TopicPartition partition,
            long start,
            long endExclusive,
            Consumer<ConsumerRecord<byte[], byte[]>> records,
            BooleanSupplier enough) {
        KafkaConsumer<byte[], byte[]> consumer = clients.consumer(null);
        try {
            BoundedReader read = new BoundedReader(consumer, Map.of(partition, start), Map.of(partition, endExclusive));
            while (read.remaining() > 0 && !enough.getAsBoolean()) {
                read.poll(records);
            }
            return endExclusive - read.remaining();
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Returns how many offsets are still to be read. */
    public long remaining() {
        return positions.entrySet().stream()
                .mapToLong(position -> Math.max(0, endOf(position.getKey()) - position.getValue()))
                .sum();
    }

    /** Returns the next offset to read in each partition. */
    public Map<TopicPartition, Long> positions() {
        return Map.copyOf(positions);
    }

    /**
     * Waits briefly, and passes the records that arrive to the callback.
     *
     * @throws KafkaException if the broker fails, or sends nothing for a minute
     */
    public void poll(Consumer<ConsumerRecord<byte[], byte[]>> records) {
        long before = remaining();
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL);
        for (TopicPartition partition : polled.partitions()) {
            long end = endOf(partition);
            for (ConsumerRecord<byte[], byte[]> record : polled.records(partition)) {
                // A poll can return records past the end offset.
                if (record.offset() < end) {
                    records.accept(record);
                }
            }
        }
        for (Map.Entry<TopicPartition, Long> position : positions.entrySet()) {
            // Compare the position: a transaction marker or compaction may leave no record at the last offset.
            long end = endOf(position.getKey());
            position.setValue(Math.max(position.getValue(), Math.min(end, consumer.position(position.getKey()))));
            if (position.getValue() >= end) {
                consumer.pause(List.of(position.getKey()));
            }
        }
        if (remaining() < before) {
            lastProgress = System.nanoTime();
        } else if (System.nanoTime() - lastProgress > MAX_STALL.toNanos()) {
            throw new KafkaException("nothing arrived for a minute, with " + Words.count(before, "offset")
                    + " still to read; the broker is down or the topic is gone");
        }
    }

    private long endOf(TopicPartition partition) {
        return requireNonNull(ends.get(partition));
    }
}
