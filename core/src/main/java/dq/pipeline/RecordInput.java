package dq.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives records to one thread. Calls fail with a {@link RunException}. */
public interface RecordInput extends AutoCloseable {
    /**
     * Records that arrived together.
     *
     * @param sourcePosition where the input goes on after them; null if it cannot be resumed
     */
    record Batch(List<PipelineRecord> messages, @Nullable SourcePosition sourcePosition) {
        public long size() {
            return messages.stream().mapToLong(PipelineRecord::size).sum();
        }
    }

    /** What arrives within a moment, which may be nothing. */
    Batch poll();

    boolean ended();

    @Override
    void close();
}
