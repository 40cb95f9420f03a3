package dq.flink;

import dq.RunException;
import dq.StopSignal;
import dq.io.Address;
import dq.kafka.KafkaClients;
import dq.kafka.KafkaSettings;
import dq.kafka.ReadLimit;
import dq.kafka.TopicMetadata;
import dq.pipeline.Framing;
import dq.pipeline.GroupOffsets;
import dq.pipeline.PipelineContext;
import dq.pipeline.SourcePosition;
import dq.pipeline.TableOutput;
import dq.pipeline.TopicWriter;
import dq.pipeline.transform.FaultInjector;
import dq.pipeline.transform.Transform;
import dq.pipeline.transform.TransformCounts;
import dq.pipeline.transform.TransformRoute;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The description of a topic's transform that is sent to the workers, each of which handles some partitions.
 *
 * <p>The engine must deliver each partition's records in order. After a failure it may rewind any distance: each commit
 * stores the partition's offset and counts with the output, and a worker skips records before that offset. So the
 * engine's checkpoints need not outlive a run, and a run on one engine can resume a run on another.
 *
 * @param run an id that distinguishes this run's counts from those of earlier runs
 * @param to the output's address; here and for dead letters, a topic without servers is on the input's cluster
 * @param stored the offsets that earlier runs committed
 * @param starts the first offset to read in each partition; a partition added later starts at 0
 * @param ends the end offset of each partition, or null if the run is unbounded
 */
public record TransformSpec(
        String run,
        KafkaSettings kafka,
        String topic,
        String topicId,
        String to,
        @Nullable String deadLetters,
        FaultInjector faults,
        String group,
        Duration commitEvery,
        Map<Integer, Long> stored,
        Map<Integer, Long> starts,
        @Nullable Map<Integer, Long> ends)
        implements Serializable {

    /** Returns the clients for the input's Kafka cluster. */
    public KafkaClients clients() {
        return pipelineContext().cluster(new Address.Topic(null, topic));
    }

    public boolean writesTable() {
        return transform().to() instanceof Address.ConnectorAddress;
    }

    /** Returns a context for a worker, which has no terminal and so writes warnings to its log. */
    PipelineContext pipelineContext() {
        return new PipelineContext(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                kafka,
                new StopSignal(),
                LoggerFactory.getLogger(TransformSpec.class)::warn);
    }

    Transform transform() {
        return new Transform(
                new Address.Topic(null, topic),
                Address.parse(to, Path.of("")),
                deadLetters == null ? null : Address.parse(deadLetters, Path.of("")),
                Framing.TEXT,
                faults,
                group,
                ends == null ? ReadLimit.FOR_EVER : ReadLimit.PRESENT_END,
                Duration.ZERO,
                null,
                commitEvery);
    }

    /** Opens the group's offsets. Fails if the topic has been recreated, which makes Flink's offsets meaningless. */
    GroupOffsets openGroup() {
        try (TopicMetadata topics = clients().topics()) {
            if (!topics.describe(topic).id().equals(topicId)) {
                throw new RunException("Cannot go on with " + topic
                        + ": it was deleted and made again during this run. Another --group than " + group
                        + " starts again");
            }
        }
        return new GroupOffsets(clients(), topic, group, clients().consumer(group));
    }

    /**
     * Fails if a later run has taken over the output topic. The coordinator committed this run's note on every
     * partition, so any other note must come from a later run.
     */
    void requireNoSuccessor() {
        try (TopicMetadata topics = clients().topics()) {
            if (!topics.commitNotes(group, topic).stream().allMatch(note -> TransformCounts.isNoteOf(run, note))) {
                throw TopicWriter.takenOver(null);
            }
        }
    }

    /** Opens the table, which the coordinator has already created. */
    TableOutput openTable() {
        TableOutput table = new TableOutput(
                (Address.ConnectorAddress) transform().to(),
                TransformRoute.positionName(group, "kafka:" + topic),
                faults.records(),
                commitEvery);
        table.reopen();
        return table;
    }

    SourcePosition.Offsets storedIn(TableOutput table) {
        return table.storedPosition(SourcePosition.Offsets.class).orElse(new SourcePosition.Offsets(topicId, Map.of()));
    }

    @Override
    public String toString() {
        return "kafka:" + topic + " to " + to;
    }
}
