/**
 * The inputs and outputs that {@code dq gen} and {@code dq transform} share. Start at {@link dq.pipeline.RecordInput}
 * and {@link dq.pipeline.RecordOutput}.
 */
package dq.pipeline;
