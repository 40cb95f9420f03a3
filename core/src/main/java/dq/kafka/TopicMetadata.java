package dq.kafka;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.Spelling;
import dq.Tasks;
import dq.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Looks up a cluster's topics and offsets. Calls block, and fail with a {@link RunException} naming the broker. */
public final class TopicMetadata implements AutoCloseable {
    /** The timeout for fencing. It is long because a cluster's first transaction must create the transaction log. */
    private static final int FENCING_MILLIS = 60_000;

    private final KafkaClients clients;
    private final Admin admin;

    TopicMetadata(KafkaClients clients, Admin admin) {
        this.clients = clients;
        this.admin = admin;
    }

    /** A topic's id and partitions. A topic that is deleted and created again gets a new id, and reuses offsets. */
    public record Layout(String id, List<TopicPartition> partitions) {}

    /** Describes a topic, which must exist. */
    public Layout describe(String topic) {
        return find(topic).orElseThrow(() -> {
            Set<String> names = await("list topics", admin.listTopics().names());
            return new RunException("There is no topic \"" + topic + "\" at " + clients.servers()
                    + Spelling.hint(topic, new TreeSet<>(names)));
        });
    }

    public Optional<Layout> find(String topic) {
        try {
            TopicDescription found = await(
                    "look up topic " + topic,
                    requireNonNull(admin.describeTopics(List.of(topic))
                            .topicNameValues()
                            .get(topic)));
            return Optional.of(new Layout(
                    found.topicId().toString(),
                    found.partitions().stream()
                            .map(info -> new TopicPartition(topic, info.partition()))
                            .toList()));
        } catch (RunException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Creates a topic with the broker's defaults, unless it exists. */
    public void ensure(String topic) {
        if (find(topic).isPresent()) {
            return;
        }
        try {
            await(
                    "create topic " + topic,
                    admin.createTopics(List.of(new NewTopic(topic, Optional.empty(), Optional.empty())))
                            .all());
        } catch (RunException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }

    public String clusterId() {
        return await("describe the cluster", admin.describeCluster().clusterId());
    }

    /** Returns the earliest offset of each partition. */
    public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Returns each partition's first offset with this timestamp or a later one, or -1 if there is none. */
    public Map<TopicPartition, Long> offsetsAt(Collection<TopicPartition> partitions, long time) {
        return offsets(partitions, OffsetSpec.forTimestamp(time), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Returns a group's committed offsets. A commit inside a transaction shows only once the transaction ends. */
    public Map<TopicPartition, Long> committed(String group) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(
                        "read the offsets of group " + group,
                        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, commit) -> {
                    if (commit != null) {
                        offsets.put(partition, commit.offset());
                    }
                });
        return offsets;
    }

    /** Returns how many consumers have joined a group. */
    public int members(String group) {
        try {
            return await(
                            "look up group " + group,
                            requireNonNull(admin.describeConsumerGroups(List.of(group))
                                    .describedGroups()
                                    .get(group)))
                    .members()
                    .size();
        } catch (RunException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return 0;
            }
            throw e;
        }
    }

    /** Returns the metadata strings that a group has committed with its offsets in a topic. */
    public List<String> commitNotes(String group, String topic) {
        return await(
                        "read the offsets of group " + group,
                        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .entrySet()
                .stream()
                .filter(commit -> commit.getKey().topic().equals(topic) && commit.getValue() != null)
                .map(commit -> commit.getValue().metadata())
                .toList();
    }

    /** Aborts the open transactions of these transactional ids, and stops their producers from writing more. */
    public void fence(List<String> ids) {
        await(
                "end the transactions of " + ids.get(0),
                admin.fenceProducers(ids, new FenceProducersOptions().timeoutMs(FENCING_MILLIS))
                        .all());
    }

    /** Returns the end offset of each partition, including the records of open transactions. */
    public Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Returns the offset where each partition's first open transaction starts, or else the partition's end. */
    public Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    /**
     * Returns how far each partition can be read now. An open transaction hides all later records and looks like the
     * end, so this waits about two seconds for it to finish, and then warns.
     */
    public Map<TopicPartition, Long> readableEnds(Collection<TopicPartition> partitions, Consumer<String> warnings) {
        Map<TopicPartition, Long> written = highWatermarks(partitions);
        Map<TopicPartition, Long> ends = new HashMap<>();
        List<String> open = new ArrayList<>();
        for (int attempt = 0; attempt == 0 || (attempt < 20 && !open.isEmpty()); attempt++) {
            if (attempt > 0) {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
            open.clear();
            ends.putAll(stableEnds(partitions));
            ends.forEach((partition, end) -> {
                long behind = written.getOrDefault(partition, end) - end;
                if (behind > 0) {
                    open.add("%s has an open transaction at offset %s; the %s from there on are not read"
                            .formatted(partition, end, Words.count(behind, "offset")));
                }
            });
        }
        open.forEach(warnings);
        return ends;
    }

    private Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel level) {
        Map<TopicPartition, OffsetSpec> request =
                partitions.stream().collect(Collectors.toMap(Function.identity(), partition -> spec));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(
                        "read the offsets of " + partitions.iterator().next().topic(),
                        admin.listOffsets(request, new ListOffsetsOptions(level))
                                .all())
                .forEach((partition, info) -> offsets.put(partition, info.offset()));
        return offsets;
    }

    private <T> T await(String action, KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        } catch (ExecutionException e) {
            throw clients.failure(action, Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
