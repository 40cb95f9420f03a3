/**
 * A source as a rule file describes it, and the choice of a connector for its address. Each built-in connector has a
 * package below this one. Start at {@link dq.connector.SourceConfig}.
 */
package dq.connector;
