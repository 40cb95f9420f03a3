/** The drift measure, which finds what has changed since earlier runs. Start at {@link dq.measure.drift.Drift}. */
package dq.measure.drift;
