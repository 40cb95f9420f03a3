/** Runs a job on Spark. Start at {@link dq.spark.SparkPlugin}, and then read {@link dq.spark.SparkEngine}. */
package dq.spark;
