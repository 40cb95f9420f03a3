package dq.pipeline.filter;

import static java.util.Objects.requireNonNull;

import dq.UsageException;
import dq.connector.kafka.DecodedRecord;
import dq.connector.kafka.KafkaRecordDecoder;
import dq.connector.kafka.KafkaSource;
import dq.engine.Projection;
import dq.pipeline.RecordInput;
import dq.spi.RowWriter;
import dq.value.MalformedRecordException;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Decodes the records of a topic as a stream does, so that each record stands alone. */
final class TopicRows implements RowInput {
    private final RecordInput input;
    private final KafkaSource source;
    private final Projection columns;
    private final KafkaRecordDecoder decoder;
    private final boolean writesLines;
    private KafkaSource.@Nullable Receiver receiver;
    private long number;

    /** Creates the input. If any output takes lines of text, a binary value is an error. */
    TopicRows(RecordInput input, KafkaSource source, Projection columns, boolean writesLines) {
        this.input = input;
        this.source = source;
        this.columns = columns;
        this.writesLines = writesLines;
        decoder = new KafkaRecordDecoder(source, columns);
    }

    @Override
    public Arrival poll() {
        RecordInput.Batch batch = input.poll();
        return new Arrival(
                batch, rows -> batch.messages().forEach(record -> write(requireNonNull(record.origin), rows)));
    }

    @Override
    public void begin(RowWriter rows) {
        receiver = source.writer(columns, rows);
        number = 0;
    }

    private void write(ConsumerRecord<byte[], byte[]> record, RowWriter rows) {
        number++;
        try {
            DecodedRecord decoded = decoder.decode(record);
            if (writesLines && isBinary(record.value(), decoded.row())) {
                throw new UsageException(
                        "The values of " + source + " are binary, so --to and --dead-letter must be topics");
            }
            byte[] stored = decoded.stored();
            requireNonNull(receiver).accept(number, record.timestamp(), stored, 0, stored == null ? 0 : stored.length);
        } catch (MalformedRecordException e) {
            rows.identify(number, record.timestamp());
            rows.malformed("", String.valueOf(e.getMessage()));
        }
    }

    private static boolean isBinary(byte[] value, byte @Nullable [] row) {
        return row != null && !Arrays.equals(value, row) && (value.length == 0 || value[0] != '{');
    }

    @Override
    public boolean ended() {
        return input.ended();
    }
}
