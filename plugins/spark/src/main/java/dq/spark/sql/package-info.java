/**
 * Has Spark run a rule's SQL as it is written, over views with the types that the embedded engine would infer. Start at
 * {@link dq.spark.sql.VerbatimTranslator}.
 */
package dq.spark.sql;
