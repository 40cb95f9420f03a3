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
 * A split to send to an executor, with everything needed to rebuild the same {@link ScanRequest} there.
 *
 * @param number its index among the source's splits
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
     * Reads the split onto the local disk, and blocks until that is done.
     *
     * @param memory the maximum number of bytes to hold in memory while reading
     */
    public SplitOutput read(long memory) {
        return SplitOutput.of(this, memory);
    }
}
