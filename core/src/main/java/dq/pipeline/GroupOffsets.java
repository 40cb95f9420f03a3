package dq.pipeline;

import dq.RunException;
import dq.kafka.KafkaClients;
import dq.kafka.TopicMetadata;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far a consumer group has read one topic. The group is never joined. For one thread. */
public final class GroupOffsets implements AutoCloseable {
    private final KafkaClients clients;
    private final String topic;
    private final String group;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private long renewed = System.nanoTime();

    /** Closing it closes the consumer. */
    public GroupOffsets(KafkaClients clients, String topic, String group, KafkaConsumer<byte[], byte[]> consumer) {
        this.clients = clients;
        this.topic = topic;
        this.group = group;
        this.consumer = consumer;
    }

    /** The broker takes a transaction's offsets even from outside a running group, and overwrites its members'. */
    public static void requireNoMembers(TopicMetadata topics, String group) {
        if (topics.members(group) > 0) {
            throw inUse(group, null);
        }
    }

    private static RunException inUse(String group, @Nullable Throwable cause) {
        return new RunException(
                "Cannot commit for group " + group + ": other consumers are running in it; choose another --group",
                cause);
    }

    /**
     * Whether the caller must now commit all its partitions, moved or not: in a group without members, each offset
     * expires by the time of its own last commit. True once in each interval, and fails then if the group has members.
     */
    public boolean startRenewal() {
        if (System.nanoTime() - renewed < clients.renewalInterval().toNanos()) {
            return false;
        }
        try (TopicMetadata topics = clients.waiting(Duration.ofMinutes(1)).topics()) {
            requireNoMembers(topics, group);
        }
        renewed = System.nanoTime();
        return true;
    }

    /** Waits for a transaction that holds some of them. */
    public SourcePosition.Offsets read(String topicId, Collection<TopicPartition> partitions) {
        Map<Integer, Long> next = new HashMap<>();
        Map<Integer, String> notes = new HashMap<>();
        try {
            consumer.committed(Set.copyOf(partitions)).forEach((partition, committed) -> {
                if (committed != null) {
                    next.put(partition.partition(), committed.offset());
                    notes.put(partition.partition(), committed.metadata());
                }
            });
        } catch (KafkaException e) {
            throw clients.failure("read the offsets of group " + group, e);
        }
        return new SourcePosition.Offsets(topicId, next, notes);
    }

    /** Moves the group to those positions: inside the writer's transaction if there is one. */
    public void commit(SourcePosition.Offsets reached, @Nullable TopicWriter transaction) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        reached.next()
                .forEach((partition, offset) -> offsets.put(
                        new TopicPartition(topic, partition),
                        new OffsetAndMetadata(offset, reached.notes().getOrDefault(partition, ""))));
        try {
            if (transaction == null) {
                consumer.commitSync(offsets);
            } else {
                transaction.commit(offsets, consumer.groupMetadata());
            }
        } catch (CommitFailedException e) {
            throw inUse(group, e);
        } catch (KafkaException e) {
            throw clients.failure("commit the offsets of group " + group, e);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    }
}
