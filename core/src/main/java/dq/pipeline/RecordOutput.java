package dq.pipeline;

import dq.io.Address;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** Takes records from one thread. Calls fail with a {@link RunException} or a {@link ClosedPipe}. */
public interface RecordOutput extends AutoCloseable {
    void write(PipelineRecord message);

    /** Returns once everything that was written has arrived. */
    void flush();

    /** Like {@link #flush}, and what was written also survives a loss of power. Call it before a position is stored. */
    default void sync() {
        flush();
    }

    /** Whether it would rather not be flushed until that much later. */
    default boolean gathers(Duration longer) {
        return false;
    }

    @Override
    void close();

    /** Opens an address outside any transaction. A file starts afresh, and a missing topic is created. */
    static RecordOutput open(Address address, PipelineContext pipelineContext) {
        return address instanceof Address.Topic topic
                ? TopicWriter.open(pipelineContext.cluster(topic), null).closingWith(topic.name())
                : LineOutput.open(address, pipelineContext.stdout(), StandardOpenOption.TRUNCATE_EXISTING);
    }
}
