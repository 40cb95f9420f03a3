/** Reads Cassandra tables through its Java driver. Start at {@link dq.cassandra.CassandraConnector}. */
package dq.cassandra;
