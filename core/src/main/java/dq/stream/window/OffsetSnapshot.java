package dq.stream.window;

import java.util.Map;

/**
 * What the brokers said, by source and partition. The time was taken first, then the commits, then the ends.
 *
 * @param committed by the group that {@code wait-for} names
 * @param ends high watermarks, which count the records of open transactions
 */
public record OffsetSnapshot(
        long time, Map<String, Map<Integer, Long>> committed, Map<String, Map<Integer, Long>> ends) {
    Map<Integer, Long> committedIn(TopicState topicState) {
        return committed.getOrDefault(topicState.source, Map.of());
    }

    /** How many offsets of the partition were still unread. */
    long unread(TopicState topicState, PartitionState partitionState) {
        return Math.max(
                0,
                ends.getOrDefault(topicState.source, Map.of()).getOrDefault(partitionState.partition, 0L)
                        - partitionState.position);
    }
}
