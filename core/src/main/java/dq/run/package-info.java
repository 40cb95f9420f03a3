/**
 * Runs a job once: it reads the sources, runs the measures and publishes the result. Start at {@link dq.run.BatchRun}.
 */
package dq.run;
