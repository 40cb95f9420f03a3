/**
 * Avro in container files and in Kafka values, with or without a schema registry. Start at
 * {@link dq.format.avro.AvroFormat}.
 */
package dq.format.avro;
