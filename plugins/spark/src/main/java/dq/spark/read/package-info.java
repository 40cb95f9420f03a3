/**
 * Has Spark's executors read the splits of a source with the same readers that the embedded engine uses. Start at
 * {@link dq.spark.read.SparkBackend}.
 */
package dq.spark.read;
