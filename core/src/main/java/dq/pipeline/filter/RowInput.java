package dq.pipeline.filter;

import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordInput;
import dq.spi.RowWriter;
import java.util.Optional;
import java.util.function.Consumer;

/** An input whose records can both be written out unchanged and be read as rows, just as {@code dq measure} reads them. */
interface RowInput extends AutoCloseable {
    /**
     * Records that arrived together.
     *
     * @param rows writes one row, malformed record or tombstone for each
     */
    record Arrival(RecordInput.Batch batch, Consumer<RowWriter> rows) {
        boolean isEmpty() {
            return batch.messages().isEmpty();
        }
    }

    /** Waits briefly and returns the records that have arrived, which may be none. */
    Arrival poll();

    boolean ended();

    /** Starts a batch, whose records are numbered from 1. */
    default void begin(RowWriter rows) {}

    /** Returns the lines before a file's first record, such as a CSV's header. It is known once a record has come. */
    default Optional<PipelineRecord> header() {
        return Optional.empty();
    }

    /** Returns the lines after a file's last record. It is known once the input has ended. */
    default Optional<PipelineRecord> footer() {
        return Optional.empty();
    }

    @Override
    default void close() {}
}
