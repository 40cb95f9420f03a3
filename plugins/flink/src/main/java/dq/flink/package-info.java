/** Runs a transform as a Flink job, in this process or on a cluster. Start at {@link dq.flink.FlinkEngine}. */
package dq.flink;
