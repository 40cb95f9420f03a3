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
 * A transform of a topic, as it is sent to workers that each have some of the partitions.
 *
 * <p>The engine must give a worker a partition's records in order. After a failure it may go back any distance: each
 * commit stores the partition's offset and counts together with its output, and a worker skips what lies before that.
 * So the engine's own checkpoints need not outlast a run, and runs on different engines go on from each other.
 *
 * @param run tells this run's counts from an earlier one's
 * @param to an address, like the next; a topic on the input's cluster has the input's servers
 * @param stored the offsets that earlier runs left
 * @param starts the first offset of each partition; a newer partition starts at 0
 * @param ends null if the run has no end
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

    /** The input's cluster. */
    public KafkaClients clients() {
        return pipelineContext().cluster(new Address.Topic(null, topic));
    }

    public boolean writesTable() {
        return transform().to() instanceof Address.ConnectorAddress;
    }

    /** A worker has no terminal, so its warnings go to its log. */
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

    /** Fails if the topic is another one by now, in which the engine's offsets mean nothing. */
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

    /** For a topic's output. The launch has left this run's note on every partition, so any other is a later run's. */
    void requireNoSuccessor() {
        try (TopicMetadata topics = clients().topics()) {
            if (!topics.commitNotes(group, topic).stream().allMatch(note -> TransformCounts.isNoteOf(run, note))) {
                throw TopicWriter.takenOver(null);
            }
        }
    }

    /** Opens the table, which the launch has created. */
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
        return table.bookmark(SourcePosition.Offsets.class).orElse(new SourcePosition.Offsets(topicId, Map.of()));
    }

    @Override
    public String toString() {
        return "kafka:" + topic + " to " + to;
    }
}
