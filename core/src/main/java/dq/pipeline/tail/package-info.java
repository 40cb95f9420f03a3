/** Follows a log file as it grows and is rotated. Start at {@link dq.pipeline.tail.TailInput}. */
package dq.pipeline.tail;
