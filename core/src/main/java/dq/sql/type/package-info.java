/** The types that Spark gives expressions, and its casts between them. Start at {@link dq.sql.type.TypedExpr}. */
package dq.sql.type;
