/**
 * Reads Hive tables. The metastore says where the files are and how to read them, so no Hive server runs a query. Start
 * at {@link dq.hive.HiveConnector}.
 */
package dq.hive;
