package dq.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.io.RecordReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** A record that passes through a pipeline. A record read from a file has only a value. */
public final class PipelineRecord {
    final byte @Nullable [] key;

    /** The value, or null for a tombstone. */
    public final byte @Nullable [] value;

    final List<Header> headers;

    /** The timestamp in epoch milliseconds, or null to use the time of writing. */
    final @Nullable Long timestamp;

    /** Whether the value was too long to hold in memory, so that only its beginning was kept. */
    public final boolean cutShort;

    private PipelineRecord(
            byte @Nullable [] key, byte @Nullable [] value, List<Header> headers, @Nullable Long timestamp) {
        this(key, value, headers, timestamp, false);
    }

    private PipelineRecord(
            byte @Nullable [] key,
            byte @Nullable [] value,
            List<Header> headers,
            @Nullable Long timestamp,
            boolean cutShort) {
        this.cutShort = cutShort;
        this.key = key;
        this.value = value;
        this.headers = headers;
        this.timestamp = timestamp;
    }

    public static PipelineRecord of(byte[] value, @Nullable Long timestamp) {
        return new PipelineRecord(null, value, List.of(), timestamp);
    }

    /** Copies the reader's current record, or only its first kilobyte if the record is too long. */
    public static PipelineRecord of(RecordReader records) {
        int end = records.isTruncated() ? records.start() + 1024 : records.end();
        return new PipelineRecord(
                null,
                Arrays.copyOfRange(records.bytes(), records.start(), end),
                List.of(),
                null,
                records.isTruncated());
    }

    public static PipelineRecord of(ConsumerRecord<byte[], byte[]> record) {
        return new PipelineRecord(
                record.key(),
                record.value(),
                List.of(record.headers().toArray()),
                record.timestamp() < 0 ? null : record.timestamp());
    }

    public PipelineRecord withValue(byte[] other) {
        return new PipelineRecord(key, other, headers, timestamp);
    }

    public PipelineRecord withHeader(String name, String text) {
        List<Header> more = new ArrayList<>(headers);
        more.add(new RecordHeader(name, text.getBytes(UTF_8)));
        return new PipelineRecord(key, value, more, timestamp);
    }

    /** Returns the approximate heap size in bytes. */
    long size() {
        return 100L + (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
    }
}
