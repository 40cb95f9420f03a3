/**
 * Reads Kafka topics up to their present end, and decodes their records for streams too. Start at
 * {@link dq.connector.kafka.KafkaConnector}.
 */
package dq.connector.kafka;
