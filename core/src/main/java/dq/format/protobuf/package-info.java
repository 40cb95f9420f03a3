/** Protobuf in Kafka values, with or without a schema registry. Start at {@link dq.format.protobuf.ProtobufFormat}. */
package dq.format.protobuf;
