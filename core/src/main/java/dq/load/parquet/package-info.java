/**
 * Loads Parquet files through DuckDB's own reader, without the spool. Start at
 * {@link dq.load.parquet.ParquetFileReader}.
 */
package dq.load.parquet;
