package dq.spi;

import dq.config.Section;
import java.nio.file.Path;
import java.util.function.Supplier;

/** A format of Kafka values, such as Avro. To add one, implement this and list it in {@code ValueFormats}. */
public interface ValueFormat {
    /** Its name under the {@code format} key. */
    String name();

    /** Reads its own keys of a source, and returns what makes a decoder for each thread that needs one. */
    Supplier<ValueDecoder> configure(Section keys, Path base);
}
