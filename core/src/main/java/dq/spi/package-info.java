/**
 * The contracts that a connector or a format implements. Start at {@link dq.spi.Connector}, which reads a source's keys
 * and gives a {@link dq.spi.DataSource}. That plans {@link dq.spi.Split}s, and each split writes its records to a
 * {@link dq.spi.RowWriter}.
 */
package dq.spi;
