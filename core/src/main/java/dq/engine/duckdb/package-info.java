/** The embedded engine. Start at {@link dq.engine.duckdb.DuckDb}. */
package dq.engine.duckdb;
