/**
 * Runs a job as a stream, which is a series of batches. {@link dq.stream.StreamLoop} reads from Kafka,
 * {@link dq.stream.WindowMeasurer} measures each window with the code that measures a file, and
 * {@link dq.stream.WindowReporter} saves and sends the result. Start at {@link dq.stream.StreamRun}.
 */
package dq.stream;
