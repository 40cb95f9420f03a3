package dq.pipeline;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.kafka.BoundedReader;
import dq.kafka.KafkaClients;
import dq.kafka.ReadLimit;
import dq.kafka.TopicMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topic from where a consumer group left off. It assigns itself every partition rather than joining the group,
 * so a restart after a crash need not wait for the dead member to time out.
 */
public final class TopicInput implements RecordInput {
    private static final Duration POLL = Duration.ofMillis(50);

    private final KafkaClients clients;
    private final String topic;
    private final String group;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private final @Nullable BoundedReader bounded;
    private final @Nullable Map<TopicPartition, Long> ends;
    private final GroupOffsets offsets;
    private final SourcePosition.Offsets found;
    private final String topicId;
    private boolean resumed;
    private SourcePosition.@Nullable Offsets committed;

    /** Starts at {@code stored} if it is given, and otherwise at the group's committed offsets. */
    public TopicInput(
            KafkaClients clients,
            String topic,
            String group,
            SourcePosition.@Nullable Offsets stored,
            ReadLimit readLimit,
            Consumer<String> warnings) {
        this.clients = clients;
        this.topic = topic;
        this.group = group;
        consumer = clients.consumer(group);
        offsets = new GroupOffsets(clients, topic, group, consumer);
        try (TopicMetadata topics = clients.topics()) {
            TopicMetadata.Layout layout = topics.describe(topic);
            topicId = layout.id();
            List<TopicPartition> partitions = layout.partitions();
            positions.putAll(topics.starts(partitions));
            Map<TopicPartition, Long> written = topics.highWatermarks(partitions);
            if (stored != null && !stored.next().isEmpty() && !stored.topicId().equals(topicId)) {
                throw new RunException(
                        "Cannot resume " + topic + ": it is not the topic that was read before, but a new one or"
                                + " another cluster's. Another --group than " + group + " starts again");
            }
            found = stored == null
                    ? offsets.read(topicId, partitions)
                    : new SourcePosition.Offsets(topicId, stored.next(), stored.notes());
            for (TopicPartition partition : partitions) {
                Long offset = found.next().get(partition.partition());
                if (offset != null) {
                    resumeAt(partition, offset, requireNonNull(written.get(partition)));
                }
            }
            consumer.assign(partitions);
            positions.forEach(consumer::seek);
            ends = readLimit == ReadLimit.PRESENT_END ? topics.readableEnds(partitions, warnings) : null;
            bounded = ends == null ? null : new BoundedReader(consumer, positions, ends);
        } catch (RuntimeException e) {
            consumer.close();
            throw e instanceof KafkaException failure ? failure(failure) : e;
        }
    }

    private static Map<Integer, Long> numbered(Map<TopicPartition, Long> offsets) {
        Map<Integer, Long> numbered = new HashMap<>();
        offsets.forEach((partition, offset) -> numbered.put(partition.partition(), offset));
        return numbered;
    }

    private SourcePosition storedPosition(Map<TopicPartition, Long> reached) {
        return new SourcePosition.Offsets(topicId, numbered(reached));
    }

    /** Returns the offsets that earlier runs left. */
    public SourcePosition.Offsets found() {
        return found;
    }

    /** Returns the offset at which each partition starts to be read. It is valid only before the first poll. */
    public Map<Integer, Long> starts() {
        return numbered(positions);
    }

    /** Returns the offset at which reading stops in each partition, or null if reading never stops. */
    public @Nullable Map<Integer, Long> ends() {
        return ends == null ? null : numbered(ends);
    }

    private void resumeAt(TopicPartition partition, long offset, long end) {
        long start = requireNonNull(positions.put(partition, offset));
        if (offset < start || offset > end) {
            throw new RunException(
                    "Cannot resume %s at offset %s: its log now runs from %s to %s. Another --group than %s starts again"
                            .formatted(partition, offset, start, end, group));
        }
        resumed = true;
    }

    /** Returns whether this run continues from the offsets of an earlier run. */
    public boolean resumed() {
        return resumed;
    }

    @Override
    public Batch poll() {
        List<PipelineRecord> messages = new ArrayList<>();
        try {
            if (bounded != null) {
                bounded.poll(record -> messages.add(PipelineRecord.of(record)));
                return new Batch(messages, storedPosition(bounded.positions()));
            }
            adoptNewPartitions();
            ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL);
            polled.forEach(record -> messages.add(PipelineRecord.of(record)));
            polled.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
            return new Batch(messages, storedPosition(positions));
        } catch (KafkaException e) {
            throw failure(e);
        }
    }

    /** Starts reading any new partitions. This uses the consumer's cached metadata, refreshed every few seconds. */
    private void adoptNewPartitions() {
        int known = positions.size();
        int count;
        try {
            count = consumer.partitionsFor(topic, POLL).size();
        } catch (TimeoutException brokerAway) {
            return;
        }
        if (count == 0) {
            throw new KafkaException("it was deleted");
        }
        if (count > known) {
            List<TopicPartition> added = IntStream.range(known, count)
                    .mapToObj(number -> new TopicPartition(topic, number))
                    .toList();
            added.forEach(partition -> positions.put(partition, 0L));
            consumer.assign(positions.keySet());
            added.forEach(partition -> consumer.seek(partition, 0));
        }
    }

    @Override
    public boolean ended() {
        return bounded != null && bounded.remaining() == 0;
    }

    /** Commits the offsets for the group, inside the writer's transaction if one is given. */
    public void commit(SourcePosition.Offsets reached, @Nullable TopicWriter transaction) {
        offsets.commit(reached, transaction);
        committed = reached;
    }

    /** Commits the offsets again so they do not expire: once if this run has committed none, then at intervals. */
    public void renew(@Nullable TopicWriter transaction) {
        boolean due = offsets.startRenewal();
        if (committed == null && resumed) {
            commit(new SourcePosition.Offsets(topicId, found.next()), transaction);
        } else if (committed != null && due) {
            commit(committed, transaction);
        }
    }

    private RunException failure(KafkaException cause) {
        return clients.failure("read topic " + topic, cause);
    }

    @Override
    public void close() {
        offsets.close();
    }
}
