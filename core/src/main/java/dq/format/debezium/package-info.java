/** The events and logical types of Debezium and Kafka Connect. Start at {@link dq.format.debezium.ChangeDecoder}. */
package dq.format.debezium;
