/** Keeps the jobs of {@code dq serve} running, each on a thread of its own. Start at {@link dq.serve.JobService}. */
package dq.serve;
