/**
 * Explains a measure's bad records: how values changed, and in which rows. Start at {@link dq.measure.cause.Explainer}.
 */
package dq.measure.cause;
