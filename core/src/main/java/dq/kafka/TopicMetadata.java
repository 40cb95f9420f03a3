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

/** What a cluster knows about its topics. Calls block, and fail with a {@link RunException} that names the broker. */
public final class TopicMetadata implements AutoCloseable {
    /** The first transaction of a cluster waits for its log to be created. */
    private static final int FENCING_MILLIS = 60_000;

    private final KafkaClients clients;
    private final Admin admin;

    TopicMetadata(KafkaClients clients, Admin admin) {
        this.clients = clients;
        this.admin = admin;
    }

    /** A topic as it is now. A topic that is deleted and made again has another id, and reuses offsets. */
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

    /** Where each log starts. */
    public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** The first offset with that timestamp or a later one; -1 where there is none. */
    public Map<TopicPartition, Long> offsetsAt(Collection<TopicPartition> partitions, long time) {
        return offsets(partitions, OffsetSpec.forTimestamp(time), IsolationLevel.READ_UNCOMMITTED);
    }

    /** How far a consumer group has committed. A commit in a transaction shows once that has ended. */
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

    /** How many consumers have joined a group. */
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

    /** The texts that a group has committed with its offsets in a topic. */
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

    /** Aborts what the holders of those transactional ids left open, and shuts them out. */
    public void fence(List<String> ids) {
        await(
                "end the transactions of " + ids.get(0),
                admin.fenceProducers(ids, new FenceProducersOptions().timeoutMs(FENCING_MILLIS))
                        .all());
    }

    /** Where each log ends, counting the records of open transactions. */
    public Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** Where each log's first open transaction starts, or else where it ends. */
    public Map<TopicPartition, Long> stableEnds(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    /**
     * How far each log can be read now. An open transaction holds back everything behind it and looks like the end, so
     * it is given a moment to finish and then reported.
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
