/**
 * Copies records for {@code dq transform}, and damages a share of them as a faulty pipeline would. Start at
 * {@link dq.pipeline.transform.Transform}.
 */
package dq.pipeline.transform;
