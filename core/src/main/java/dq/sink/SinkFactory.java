package dq.sink;

import dq.Plugin;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import java.nio.file.Path;
import java.util.List;

/**
 * Makes one kind of sink. To add one, implement this and list it in {@link Sinks}. A plugin lists it in
 * {@code META-INF/services/dq.Plugin} instead, and it then takes the addresses whose scheme is its name.
 */
public interface SinkFactory extends Plugin {
    /** Describes the keys that {@link #configure} reads, for {@code dq schema}. */
    default List<Key> keys() {
        return List.of();
    }

    /** Whether the address is one of its own. */
    default boolean accepts(Address address) {
        return address instanceof Address.ConnectorAddress table
                && table.plugin().equals(name());
    }

    /**
     * Reads the sink's keys, and contacts nothing.
     *
     * @param base the folder where relative paths start
     */
    SinkConfig configure(Address address, Section keys, Path base);
}
