/**
 * Kafka clients with the settings that correct counts depend on, and their failures in plain words. Start at
 * {@link dq.kafka.KafkaClients}.
 */
package dq.kafka;
