/**
 * Passes on the records that break no rule, and sets the others aside, for {@code dq filter}. Start at
 * {@link dq.pipeline.filter.Filter}.
 */
package dq.pipeline.filter;
