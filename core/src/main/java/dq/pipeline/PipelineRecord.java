package dq.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dq.io.RecordReader;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** A record that passes through a pipeline. A record read from a file has only a value. */
public final class PipelineRecord {
    private static final String CAUSE = "dq-cause";

    final byte @Nullable [] key;

    /** The value, or null for a tombstone. */
    public final byte @Nullable [] value;

    final List<Header> headers;

    /** The timestamp in epoch milliseconds, or null to use the time of writing. */
    final @Nullable Long timestamp;

    /** Whether the value was too long to hold in memory, so that only its beginning was kept. */
    public final boolean cutShort;

    /** Whether the value is a file's own line, with any byte-order mark and its line end. */
    final boolean isLine;

    /** The Kafka record that this is, if it was read from a topic and has not been changed. */
    public final @Nullable ConsumerRecord<byte[], byte[]> origin;

    /** How the value was taken from its input. */
    private enum Form {
        WHOLE,
        CUT_SHORT,
        LINE
    }

    private PipelineRecord(
            byte @Nullable [] key,
            byte @Nullable [] value,
            List<Header> headers,
            @Nullable Long timestamp,
            Form form,
            @Nullable ConsumerRecord<byte[], byte[]> origin) {
        this.key = key;
        this.value = value;
        this.headers = headers;
        this.timestamp = timestamp;
        this.origin = origin;
        cutShort = form == Form.CUT_SHORT;
        isLine = form == Form.LINE;
    }

    public static PipelineRecord of(byte[] value, @Nullable Long timestamp) {
        return new PipelineRecord(null, value, List.of(), timestamp, Form.WHOLE, null);
    }

    /** Copies the reader's current record, or only its first kilobyte if the record is too long. */
    public static PipelineRecord of(RecordReader records) {
        int end = records.isTruncated() ? records.start() + 1024 : records.end();
        return new PipelineRecord(
                null,
                Arrays.copyOfRange(records.bytes(), records.start(), end),
                List.of(),
                null,
                records.isTruncated() ? Form.CUT_SHORT : Form.WHOLE,
                null);
    }

    public static PipelineRecord of(ConsumerRecord<byte[], byte[]> record) {
        return new PipelineRecord(
                record.key(),
                record.value(),
                List.of(record.headers().toArray()),
                record.timestamp() < 0 ? null : record.timestamp(),
                Form.WHOLE,
                record);
    }

    /** Returns a record that a file gets byte for byte, and a topic without its byte-order mark and line end. */
    public static PipelineRecord ofLine(byte[] line) {
        return new PipelineRecord(null, line, List.of(), null, Form.LINE, null);
    }

    byte @Nullable [] valueInTopic() {
        if (value == null || !isLine) {
            return value;
        }
        int end = value.length - (value[value.length - 1] == '\n' ? 1 : 0);
        end -= end > 0 && value[end - 1] == '\r' ? 1 : 0;
        return Arrays.copyOfRange(value, RecordReader.markLength(value, 0, end), end);
    }

    public PipelineRecord withValue(byte[] other) {
        return new PipelineRecord(key, other, headers, timestamp, Form.WHOLE, null);
    }

    /** Returns the record with the header that says why it is a dead letter. */
    public PipelineRecord withCause(String cause) {
        return withHeaders(Stream.concat(headers.stream(), Stream.of(new RecordHeader(CAUSE, cause.getBytes(UTF_8)))));
    }

    public PipelineRecord withoutCause() {
        return withHeaders(headers.stream().filter(header -> !header.key().equals(CAUSE)));
    }

    private PipelineRecord withHeaders(Stream<Header> others) {
        return new PipelineRecord(key, value, others.toList(), timestamp, isLine ? Form.LINE : Form.WHOLE, null);
    }

    /** Writes the record to a temporary file, for {@link #readFrom}. */
    void writeTo(DataOutput out) throws IOException {
        out.writeInt(headers.size());
        for (Header header : headers) {
            write(header.key().getBytes(UTF_8), out);
            write(header.value(), out);
        }
        write(key, out);
        write(value, out);
        out.writeLong(timestamp == null ? -1 : timestamp);
        out.writeBoolean(isLine);
    }

    static PipelineRecord readFrom(DataInput in) throws IOException {
        List<Header> headers = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            headers.add(new RecordHeader(new String(requireNonNull(read(in)), UTF_8), read(in)));
        }
        byte[] key = read(in);
        byte[] value = read(in);
        long time = in.readLong();
        return new PipelineRecord(
                key, value, headers, time < 0 ? null : time, in.readBoolean() ? Form.LINE : Form.WHOLE, null);
    }

    private static void write(byte @Nullable [] bytes, DataOutput out) throws IOException {
        out.writeInt(bytes == null ? -1 : bytes.length);
        if (bytes != null) {
            out.write(bytes);
        }
    }

    private static byte @Nullable [] read(DataInput in) throws IOException {
        int length = in.readInt();
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    /** Returns the approximate heap size in bytes. */
    long size() {
        return 100L + (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
    }
}
