package dq.pipeline;

import dq.Address;
import dq.RunException;
import dq.Stop;
import dq.kafka.Cluster;
import dq.kafka.KafkaSettings;
import dq.kafka.Reach;
import dq.kafka.Topics;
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
public record Plan(
        String run,
        KafkaSettings kafka,
        String topic,
        String topicId,
        String to,
        @Nullable String deadLetters,
        Faults faults,
        String group,
        Duration commitEvery,
        Map<Integer, Long> stored,
        Map<Integer, Long> starts,
        @Nullable Map<Integer, Long> ends)
        implements Serializable {

    /** The input's cluster. */
    public Cluster cluster() {
        return channels().cluster(new Address.Topic(null, topic));
    }

    public boolean writesTable() {
        return transform().to() instanceof Address.Plugged;
    }

    /** A worker has no terminal, so its warnings go to its log. */
    Channels channels() {
        return new Channels(
                InputStream.nullInputStream(),
                OutputStream.nullOutputStream(),
                kafka,
                new Stop(),
                LoggerFactory.getLogger(Plan.class)::warn);
    }

    Transform transform() {
        return new Transform(
                new Address.Topic(null, topic),
                Address.parse(to, Path.of("")),
                deadLetters == null ? null : Address.parse(deadLetters, Path.of("")),
                Framing.TEXT,
                faults,
                group,
                ends == null ? Reach.FOR_EVER : Reach.PRESENT_END,
                Duration.ZERO,
                null,
                commitEvery);
    }

    /** Fails if the topic is another one by now, in which the engine's offsets mean nothing. */
    GroupOffsets openGroup() {
        try (Topics topics = cluster().topics()) {
            if (!topics.describe(topic).id().equals(topicId)) {
                throw new RunException("Cannot go on with " + topic
                        + ": it was deleted and made again during this run. Another --group than " + group
                        + " starts again");
            }
        }
        return new GroupOffsets(cluster(), topic, group, cluster().consumer(group));
    }

    /** For a topic's output. The launch has left this run's note on every partition, so any other is a later run's. */
    void requireNoSuccessor() {
        try (Topics topics = cluster().topics()) {
            if (!topics.commitNotes(group, topic).stream().allMatch(note -> Tally.isNoteOf(run, note))) {
                throw TopicWriter.takenOver(null);
            }
        }
    }

    /** Opens the table, which the launch has created. */
    TableOutput openTable() {
        TableOutput table = new TableOutput(
                (Address.Plugged) transform().to(),
                Route.bookmarkName(group, "kafka:" + topic),
                faults.records(),
                commitEvery);
        table.reopen();
        return table;
    }

    Bookmark.Offsets storedIn(TableOutput table) {
        return table.bookmark(Bookmark.Offsets.class).orElse(new Bookmark.Offsets(topicId, Map.of()));
    }

    @Override
    public String toString() {
        return "kafka:" + topic + " to " + to;
    }
}
