/**
 * The measures that compare one source with another: accuracy and reference. Start at
 * {@link dq.measure.accuracy.Accuracy}, and then read {@link dq.measure.accuracy.RowMatcher}.
 */
package dq.measure.accuracy;
