package dq.pipeline;

import dq.Address;
import dq.RunException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * A worker that writes a topic. Each partition has a transactional id of its own, so that whoever gets the partition next
 * shuts out its last holder, whatever the number of workers. For one thread; calls block, and fail with a {@link
 * RunException}.
 */
public final class TopicWorker implements AutoCloseable {
    private record Open(Lane lane, TopicWriter transaction, List<Output> outputs) {}

    private final Plan plan;
    private final GroupOffsets group;
    private final Markers markers;
    private final Map<Integer, Open> lanes = new HashMap<>();
    private final Closer closer = new Closer();

    public TopicWorker(Plan plan) {
        this.plan = plan;
        markers = new Markers(plan);
        group = plan.openGroup();
        closer.add(group::close);
    }

    /** Whether the engine must not try again after this failure: the run would write beside its successor. */
    public static boolean isFinal(RunException failure) {
        return TopicWriter.TAKEN_OVER.equals(failure.getMessage());
    }

    /** Takes a partition over before its first record, which may never come, so as to keep its offset from expiring. */
    public void adopt(int partition) {
        lanes.computeIfAbsent(partition, this::open);
    }

    public void write(ConsumerRecord<byte[], byte[]> record) {
        lanes.computeIfAbsent(record.partition(), this::open).lane().pass(record);
    }

    private Open open(int partition) {
        TopicPartition input = new TopicPartition(plan.topic(), partition);
        plan.requireNoSuccessor();
        // The last holder's transaction must end before its offset is read.
        TopicWriter transaction = TopicWriter.open(plan.cluster(), TopicWriter.idOf(plan.group(), input));
        closer.add(transaction::close);
        Transform transform = plan.transform();
        Output output = open(transform.to(), transaction);
        Address dead = transform.deadLetters();
        Output deadLetters = dead == null ? null : open(dead, transaction);
        return new Open(
                new Lane(plan, partition, group.read(plan.topicId(), List.of(input)), output, deadLetters),
                transaction,
                deadLetters == null ? List.of(output) : List.of(output, deadLetters));
    }

    private Output open(Address address, TopicWriter transaction) {
        Address.Topic topic = (Address.Topic) address;
        Output output = topic.servers() == null ? transaction.to(topic.name()) : Output.open(topic, plan.channels());
        closer.add(output::close);
        return output;
    }

    /** Commits each partition's output together with its offset. Call it while no records come, too. */
    public void commit() {
        markers.pass(lanes.values().stream().map(Open::lane).toList());
        boolean renewing = group.startRenewal();
        for (Open open : lanes.values()) {
            open.lane()
                    .cut()
                    .or(() -> renewing ? Optional.of(open.lane().standstill()) : Optional.empty())
                    .ifPresent(stretch -> {
                        open.outputs().forEach(Output::flush);
                        group.commit(
                                new Bookmark.Offsets(plan.topicId(), Map.of())
                                        .after(stretch.partition(), stretch.endExclusive(), stretch.note()),
                                open.transaction());
                    });
        }
    }

    /** Aborts what was not committed. */
    @Override
    public void close() {
        closer.close();
    }
}
