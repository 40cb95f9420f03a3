package dq.spi;

import dq.config.Key;
import dq.config.Section;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** A format of Kafka values, such as Avro. To add one, implement this and list it in {@code KafkaConnector}. */
public interface ValueFormat {
    /** The key that names a schema file, for the formats that need one. */
    Key SCHEMA =
            Key.text("schema", "The schema of a topic's plain values: an .avsc or .proto file, or a descriptor set.");

    /** Returns the name that selects this format under the {@code format} key. */
    String name();

    /** Describes the keys that {@link #configure} reads, for {@code dq schema}. */
    default List<Key> valueKeys() {
        return List.of();
    }

    /** Parses the source keys that belong to this format, and returns a supplier of one decoder per thread. */
    Supplier<ValueDecoder> configure(Section keys, Path base, String topic);
}
