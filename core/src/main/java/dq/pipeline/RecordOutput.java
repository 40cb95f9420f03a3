package dq.pipeline;

import dq.io.Address;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** A destination for records. Not thread-safe. Throws {@link dq.RunException} or {@link dq.ClosedPipeException}. */
public interface RecordOutput extends AutoCloseable {
    void write(PipelineRecord message);

    /** Blocks until everything written so far has reached the destination. */
    void flush();

    /** Flushes, and makes the written records survive a power loss. Call this before storing a position. */
    default void sync() {
        flush();
    }

    /** Returns whether the output, to build larger batches, prefers no flush for at least this much longer. */
    default boolean defersFlush(Duration longer) {
        return false;
    }

    @Override
    void close();

    /** Opens an address without a transaction. An existing file is truncated, and a missing topic is created. */
    static RecordOutput open(Address address, PipelineContext pipelineContext) {
        return address instanceof Address.Topic topic
                ? TopicWriter.open(pipelineContext.cluster(topic), null).closingWith(topic.name())
                : LineOutput.open(address, pipelineContext.stdout(), StandardOpenOption.TRUNCATE_EXISTING);
    }
}
