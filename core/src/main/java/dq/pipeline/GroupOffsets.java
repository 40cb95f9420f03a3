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

/** Reads and commits a consumer group's offsets for one topic, without joining the group. Not thread-safe. */
public final class GroupOffsets implements AutoCloseable {
    private final KafkaClients clients;
    private final String topic;
    private final String group;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private long renewed = System.nanoTime();

    /** Takes ownership of the consumer, which {@link #close} closes. */
    public GroupOffsets(KafkaClients clients, String topic, String group, KafkaConsumer<byte[], byte[]> consumer) {
        this.clients = clients;
        this.topic = topic;
        this.group = group;
        this.consumer = consumer;
    }

    /** Fails if the group has members, as the broker would let a transaction overwrite their offsets. */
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
     * Returns true once per renewal interval, or fails then if the group has members. The caller must then commit every
     * partition, changed or not, because in a group without members each offset expires by its own last commit time.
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

    /** Reads the committed offsets, waiting for any open transaction that includes some of them. */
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

    /** Commits the offsets for the group, inside the writer's transaction if one is given. */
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
