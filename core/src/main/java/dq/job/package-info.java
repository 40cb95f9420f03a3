/** A whole rule file, or a one-off check from the command line, as a typed job. Start at {@link dq.job.JobReader}. */
package dq.job;
