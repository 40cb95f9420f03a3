/** The measure that runs a query of the user's. Start at {@link dq.measure.sql.SqlMeasure}. */
package dq.measure.sql;
