package dq.stream.checkpoint;

/**
 * How far one partition has been dealt with. Records are not kept in a checkpoint, but read again.
 *
 * @param resume the first record that a window to come needs
 * @param seen below it, every record that is late or has no time has been reported
 */
public record PartitionCheckpoint(long resume, long seen) {}
