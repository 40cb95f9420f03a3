/**
 * Stores all that a stream needs to go on after a stop or a crash. Start at
 * {@link dq.stream.checkpoint.CheckpointStore}.
 */
package dq.stream.checkpoint;
