package dq.flink;

import dq.RunException;
import dq.io.Address;
import dq.pipeline.Closer;
import dq.pipeline.GroupOffsets;
import dq.pipeline.RecordOutput;
import dq.pipeline.SourcePosition;
import dq.pipeline.TopicWriter;
import dq.pipeline.transform.Transform;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * A worker that writes to a topic. Each input partition has its own transactional id, so the next owner of a partition
 * fences off the previous owner, whatever the number of workers. It is not thread-safe. Calls block, and fail with a
 * {@link RunException}.
 */
public final class TopicWorker implements AutoCloseable {
    private record Open(PartitionProcessor processor, TopicWriter transaction, List<RecordOutput> outputs) {}

    private final TransformSpec spec;
    private final GroupOffsets group;
    private final TransactionMarkers markers;
    private final Map<Integer, Open> openPartitions = new HashMap<>();
    private final Closer closer = new Closer();

    public TopicWorker(TransformSpec spec) {
        this.spec = spec;
        markers = new TransactionMarkers(spec);
        group = spec.openGroup();
        closer.add(group::close);
    }

    /** Returns whether a newer run has taken over. Flink must not restart then, or both runs would write. */
    public static boolean isFinal(RunException failure) {
        return TopicWriter.TAKEN_OVER.equals(failure.getMessage());
    }

    /** Takes over a partition without waiting for a record, so that an idle partition's offset does not expire. */
    public void adopt(int partition) {
        openPartitions.computeIfAbsent(partition, this::open);
    }

    public void write(ConsumerRecord<byte[], byte[]> record) {
        openPartitions
                .computeIfAbsent(record.partition(), this::open)
                .processor()
                .pass(record);
    }

    private Open open(int partition) {
        TopicPartition input = new TopicPartition(spec.topic(), partition);
        spec.requireNoSuccessor();
        // The previous owner's transaction must end before the committed offset is read.
        TopicWriter transaction = TopicWriter.open(spec.clients(), TopicWriter.idOf(spec.group(), input));
        closer.add(transaction::close);
        Transform transform = spec.transform();
        RecordOutput output = open(transform.to(), transaction);
        Address dead = transform.deadLetters();
        RecordOutput deadLetters = dead == null ? null : open(dead, transaction);
        return new Open(
                new PartitionProcessor(
                        spec, partition, group.read(spec.topicId(), List.of(input)), output, deadLetters),
                transaction,
                deadLetters == null ? List.of(output) : List.of(output, deadLetters));
    }

    private RecordOutput open(Address address, TopicWriter transaction) {
        Address.Topic topic = (Address.Topic) address;
        RecordOutput output = topic.servers() == null
                ? transaction.to(topic.name())
                : RecordOutput.open(topic, spec.pipelineContext());
        closer.add(output::close);
        return output;
    }

    /** Commits each partition's output together with its offset. Call it even while no records arrive. */
    public void commit() {
        markers.pass(openPartitions.values().stream().map(Open::processor).toList());
        boolean renewing = group.startRenewal();
        for (Open open : openPartitions.values()) {
            open.processor()
                    .takeSpan()
                    .or(() -> renewing ? Optional.of(open.processor().emptySpan()) : Optional.empty())
                    .ifPresent(offsetSpan -> {
                        open.outputs().forEach(RecordOutput::flush);
                        group.commit(
                                new SourcePosition.Offsets(spec.topicId(), Map.of())
                                        .after(offsetSpan.partition(), offsetSpan.endExclusive(), offsetSpan.note()),
                                open.transaction());
                    });
        }
    }

    /** Aborts any uncommitted output. */
    @Override
    public void close() {
        closer.close();
    }
}
