/**
 * Runs the Spark SQL that a rule file holds. The text is parsed, typed as Spark would type it, and written out for
 * DuckDB. No text of the user's reaches the engine except as a quoted string. Start at {@link dq.sql.Catalog}, which
 * measures use, and then read {@link dq.sql.DuckDbTranslator}.
 */
package dq.sql;
