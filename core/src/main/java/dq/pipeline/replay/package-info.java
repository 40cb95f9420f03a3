/**
 * Has lost or damaged records sent again, for {@code dq replay}. {@link dq.pipeline.replay.Replay} copies them from
 * their topic, and {@link dq.pipeline.replay.SnapshotSignal} asks Debezium to read them from their table.
 */
package dq.pipeline.replay;
