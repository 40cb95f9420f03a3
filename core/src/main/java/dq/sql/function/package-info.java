/**
 * Spark's functions and operators, written in DuckDB's SQL. Start at {@link dq.sql.function.Functions}, which gathers
 * the tables of the other classes.
 */
package dq.sql.function;
