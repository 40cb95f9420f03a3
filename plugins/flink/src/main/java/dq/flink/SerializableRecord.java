package dq.flink;

import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** A Kafka record that Flink can serialise without Kryo. It is public only so that Flink treats it as a POJO. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record SerializableRecord(
        int partition, long offset, long timestamp, byte @Nullable [] key, byte @Nullable [] value, Entry[] headers) {
    /** A record header. */
    public record Entry(String name, byte @Nullable [] value) {}

    private static final Entry[] NO_HEADERS = {};

    /** Returns a marker, not a real record, which tells a worker that the partition has been assigned to it. */
    static SerializableRecord announcing(int partition) {
        return new SerializableRecord(partition, -1, -1, null, null, NO_HEADERS);
    }

    boolean announces() {
        return offset < 0;
    }

    ConsumerRecord<byte[], byte[]> asRecord(String topic) {
        RecordHeaders kept = new RecordHeaders();
        for (Entry header : headers) {
            kept.add(header.name, header.value);
        }
        return new ConsumerRecord<>(
                topic,
                partition,
                offset,
                timestamp,
                TimestampType.CREATE_TIME,
                ConsumerRecord.NULL_SIZE,
                ConsumerRecord.NULL_SIZE,
                key,
                value,
                kept,
                Optional.empty());
    }

    static final class Reader implements KafkaRecordDeserializationSchema<SerializableRecord> {
        @Override
        public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<SerializableRecord> out) {
            Header[] headers = record.headers().toArray();
            out.collect(new SerializableRecord(
                    record.partition(),
                    record.offset(),
                    record.timestamp(),
                    record.key(),
                    record.value(),
                    headers.length == 0
                            ? NO_HEADERS
                            : Stream.of(headers)
                                    .map(header -> new Entry(header.key(), header.value()))
                                    .toArray(Entry[]::new)));
        }

        @Override
        public TypeInformation<SerializableRecord> getProducedType() {
            return Types.POJO(SerializableRecord.class);
        }
    }
}
