package dq.stream.window;

import static java.util.Objects.requireNonNull;

import dq.connector.kafka.TopicIds;
import dq.engine.IdSet;
import dq.stream.checkpoint.PartitionCheckpoint;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The state of one topic source that {@link WindowCloser} needs in order to close windows. */
public final class TopicState {
    /** What a topic is to the pipeline that {@code wait-for} names. */
    public enum Role {
        INPUT,
        OUTPUT,
        /** A window may need all that the topic had when the pipeline passed it. Only a long backlog is read in part. */
        READ_AHEAD
    }

    final String source;
    public final Set<Role> roles;

    /** How many milliseconds before its start a window still needs this topic's records. */
    public final long retentionMillis;

    public final NavigableMap<Integer, PartitionState> partitionStates = new TreeMap<>();

    public TopicState(String source, Set<Role> roles, long memory) {
        this.source = source;
        this.roles = roles;
        this.retentionMillis = memory;
    }

    public void add(int partition, PartitionCheckpoint partitionCheckpoint) {
        partitionStates.put(partition, new PartitionState(partition, partitionCheckpoint));
    }

    public PartitionState partitionState(int partition) {
        return requireNonNull(partitionStates.get(partition));
    }

    public Map<Integer, PartitionCheckpoint> partitions() {
        Map<Integer, PartitionCheckpoint> partitions = new TreeMap<>();
        partitionStates.forEach(
                (partition, partitionState) -> partitions.put(partition, partitionState.partitionCheckpoint()));
        return partitions;
    }

    /** Returns a set of ids that includes every record still held, and possibly others. */
    public IdSet held() {
        IdSet ids = new IdSet();
        partitionStates.forEach((partition, partitionState) -> partitionState
                .panes
                .values()
                .forEach(span -> ids.add(TopicIds.of(partition, span[0]), TopicIds.of(partition, span[1]))));
        return ids;
    }
}
