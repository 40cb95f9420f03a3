package dq.stream.checkpoint;

/**
 * How far one partition has been processed. A checkpoint holds no records, so they are read again after a restart.
 *
 * @param resume the offset of the first record that a future window needs
 * @param seen the offset below which every record that is late or has no time has been reported
 */
public record PartitionCheckpoint(long resume, long seen) {}
