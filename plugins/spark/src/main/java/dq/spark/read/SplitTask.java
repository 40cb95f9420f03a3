package dq.spark.read;

import dq.engine.Projection;
import dq.kafka.KafkaSettings;
import dq.spi.Progress;
import dq.spi.ReadContext;
import dq.spi.ScanRequest;
import dq.spi.Split;
import java.io.InputStream;
import java.io.Serializable;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * A split on its way to an executor, with all that the executor needs to make the same {@link ScanRequest} again.
 *
 * @param number its place among the source's splits
 */
public record SplitTask(
        int number, Split split, SerializableSourceConfig source, Projection columns, KafkaSettings kafka, Instant now)
        implements Serializable {
    ScanRequest request(Consumer<String> warnings) {
        return source.source()
                .request(
                        columns,
                        new ReadContext(InputStream.nullInputStream(), kafka, Progress.NONE),
                        now,
                        null,
                        warnings);
    }

    /**
     * Reads it onto this machine's disk. It blocks.
     *
     * @param memory the most bytes to hold meanwhile
     */
    public SplitOutput read(long memory) {
        return SplitOutput.of(this, memory);
    }
}
