/**
 * Resolves the names in a parsed query, infers the types of its columns and translates it clause by clause. Start at
 * {@link dq.sql.analyze.SelectTranslator}.
 */
package dq.sql.analyze;
