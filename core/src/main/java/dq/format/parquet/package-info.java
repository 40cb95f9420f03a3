/**
 * Parquet files. {@link dq.format.parquet.ParquetFormat} only hands each file to the engine, which reads Parquet
 * itself.
 */
package dq.format.parquet;
