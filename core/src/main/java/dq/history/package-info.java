/** Keeps past results in SQLite, PostgreSQL or MariaDB. Start at {@link dq.history.History}. */
package dq.history;
