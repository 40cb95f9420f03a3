/**
 * The measures that judge the rows of one source: completeness, schema, duplication, freshness and timeliness.
 * {@link dq.measure.row.Completeness} is the simplest, so start there.
 */
package dq.measure.row;
