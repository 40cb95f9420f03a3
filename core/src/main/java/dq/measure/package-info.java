/**
 * The contract of a measure, and the code that runs a job's measures. A measure is a query over tables, and knows
 * nothing of files, Kafka or the engine. Start at {@link dq.measure.Measure}, and then read
 * {@link dq.measure.MeasureRunner}.
 */
package dq.measure;
