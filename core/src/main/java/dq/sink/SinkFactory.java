package dq.sink;

import dq.Plugin;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import java.nio.file.Path;
import java.util.List;

/**
 * Creates one kind of sink. To add a kind, implement this and list the class in {@link Sinks}. A plugin lists it in
 * {@code META-INF/services/dq.Plugin} instead, and then handles the addresses whose scheme is the plugin's name.
 */
public interface SinkFactory extends Plugin {
    /** Describes the keys that {@link #configure} reads, for {@code dq schema}. */
    default List<Key> keys() {
        return List.of();
    }

    /** Returns whether this factory handles the address. */
    default boolean accepts(Address address) {
        return address instanceof Address.ConnectorAddress table
                && table.plugin().equals(name());
    }

    /**
     * Reads the sink's keys, without connecting to anything.
     *
     * @param base the folder that relative paths are resolved against
     */
    SinkConfig configure(Address address, Section keys, Path base);
}
