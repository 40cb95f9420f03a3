package dq.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source of pipeline records. It is not thread-safe, and its methods fail with a {@link dq.RunException}. */
public interface RecordInput extends AutoCloseable {
    /**
     * Records that arrived together.
     *
     * @param sourcePosition the position just after these records; null if the input cannot be resumed
     */
    record Batch(List<PipelineRecord> messages, @Nullable SourcePosition sourcePosition) {
        public long size() {
            return messages.stream().mapToLong(PipelineRecord::size).sum();
        }
    }

    /** Waits briefly and returns the records that have arrived, which may be none. */
    Batch poll();

    boolean ended();

    @Override
    void close();
}
