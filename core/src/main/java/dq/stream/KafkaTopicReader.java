package dq.stream;

import dq.RunException;
import dq.kafka.KafkaClients;
import dq.kafka.TopicMetadata;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads a topic from a real Kafka broker. It joins no consumer group and commits no offsets. */
final class KafkaTopicReader implements TopicReader {
    /** The stream loop has work to do after each call, so a call takes this many polls while records keep coming. */
    private static final int POLLS = 10;

    private final KafkaClients clients;
    private final String topic;
    private final String remedy;
    private final TopicMetadata topics;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Set<TopicPartition> assigned = new HashSet<>();

    /** Creates a reader. The remedy is the advice added to the error when retention has deleted unread records. */
    KafkaTopicReader(KafkaClients clients, String topic, String remedy) {
        this.clients = clients;
        this.topic = topic;
        this.remedy = remedy;
        topics = clients.topics();
        try {
            consumer = clients.consumer(null);
        } catch (RuntimeException e) {
            topics.close();
            throw e;
        }
    }

    @Override
    public Extent extent() {
        TopicMetadata.Layout layout = topics.describe(topic);
        return new Extent(
                layout.id(),
                numbered(topics.starts(layout.partitions())),
                numbered(topics.highWatermarks(layout.partitions())));
    }

    @Override
    public Map<Integer, Long> committed(String group) {
        return numbered(topics.committed(group));
    }

    @Override
    public Map<Integer, Long> readableEnds(Consumer<String> warnings) {
        return numbered(topics.readableEnds(topics.describe(topic).partitions(), warnings));
    }

    /** Returns no offsets if the broker times out, as a consumer gets no records. {@link OffsetPoller} reports it. */
    @Override
    public Map<Integer, Long> stableEnds() {
        try {
            return numbered(topics.stableEnds(assigned));
        } catch (RunException e) {
            if (e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException) {
                return Map.of();
            }
            throw e;
        }
    }

    @Override
    public Map<Integer, Long> offsetsAt(long time) {
        return numbered(topics.offsetsAt(topics.describe(topic).partitions(), time));
    }

    private Map<Integer, Long> numbered(Map<TopicPartition, Long> offsets) {
        return offsets.entrySet().stream()
                .filter(entry -> entry.getKey().topic().equals(topic) && entry.getValue() >= 0)
                .collect(Collectors.toMap(entry -> entry.getKey().partition(), Map.Entry::getValue));
    }

    @Override
    public void follow(int partition, long offset) {
        assigned.add(new TopicPartition(topic, partition));
        consumer.assign(assigned);
        consumer.seek(new TopicPartition(topic, partition), offset);
    }

    @Override
    public void pause(Set<Integer> partitions) {
        consumer.pause(assigned.stream()
                .filter(partition -> partitions.contains(partition.partition()))
                .toList());
        consumer.resume(assigned.stream()
                .filter(partition -> !partitions.contains(partition.partition()))
                .toList());
    }

    @Override
    public Map<Integer, Long> poll(Duration wait, Consumer<ConsumerRecord<byte[], byte[]>> records) {
        try {
            Map<Integer, Long> moved = new HashMap<>();
            for (int i = 0; i < POLLS; i++) {
                ConsumerRecords<byte[], byte[]> polled = consumer.poll(i == 0 ? wait : Duration.ZERO);
                polled.partitions()
                        .forEach(partition -> polled.records(partition).forEach(records));
                // These offsets also move past transaction markers and, unlike position(), never wait for a broker.
                polled.nextOffsets().forEach((partition, next) -> moved.put(partition.partition(), next.offset()));
                if (polled.isEmpty()) {
                    break;
                }
            }
            return moved;
        } catch (OffsetOutOfRangeException e) {
            throw new RunException(
                    "Cannot read on at " + e.offsetOutOfRangePartitions()
                            + ": those records were deleted before they were read. " + remedy,
                    e);
        } catch (KafkaException e) {
            throw clients.failure("read topic " + topic, e);
        }
    }

    @Override
    public void close() {
        try (topics) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
