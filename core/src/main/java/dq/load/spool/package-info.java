/**
 * The spool: a source's needed values as uncompressed Parquet, which DuckDB scans in place. It is written by hand for
 * speed, and {@code docs/architecture.md} has the figures. Start at {@link dq.load.spool.Spool}.
 */
package dq.load.spool;
