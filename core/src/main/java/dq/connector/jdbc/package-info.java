/** Reads the tables and queries of databases. Start at {@link dq.connector.jdbc.JdbcConnector}. */
package dq.connector.jdbc;
