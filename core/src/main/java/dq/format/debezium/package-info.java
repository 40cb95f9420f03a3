/** The envelopes and logical types of Debezium and Kafka Connect. Start at {@link dq.format.debezium.Envelope}. */
package dq.format.debezium;
