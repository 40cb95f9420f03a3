/**
 * The Iceberg plugin. Start at {@link dq.iceberg.IcebergConnector} for tables as sources, or at
 * {@link dq.iceberg.IcebergTarget} for tables as the output of a pipeline.
 */
package dq.iceberg;
