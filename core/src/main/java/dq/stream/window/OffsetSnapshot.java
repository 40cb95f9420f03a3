package dq.stream.window;

import java.util.Map;

/**
 * The offsets that the brokers reported, by source and partition. The time is read first, then the committed offsets,
 * then the end offsets, so the ends cover everything written before that time and before those commits.
 *
 * @param committed the offsets committed by the consumer group that {@code wait-for} names
 * @param ends the high watermarks, which include the records of open transactions
 */
public record OffsetSnapshot(
        long time, Map<String, Map<Integer, Long>> committed, Map<String, Map<Integer, Long>> ends) {
    Map<Integer, Long> committedIn(TopicState topicState) {
        return committed.getOrDefault(topicState.source, Map.of());
    }

    /** Returns how many offsets lie between the partition's read position and its end in this snapshot. */
    long unread(TopicState topicState, PartitionState partitionState) {
        return Math.max(
                0,
                ends.getOrDefault(topicState.source, Map.of()).getOrDefault(partitionState.partition, 0L)
                        - partitionState.position);
    }
}
