package dq.spi;

import dq.Plugin;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.value.ColumnType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one kind of source, such as Kafka topics or Iceberg tables. A connector owns the scheme of its addresses and the
 * keys that go with them. It is listed in {@code META-INF/services/dq.Plugin}, in a plugin or in dq itself.
 */
public interface Connector extends Plugin {
    /**
     * What a connector may need besides its own keys.
     *
     * @param base the folder where relative paths start
     * @param format the format that {@code --input-format} gives, if it does
     * @param types the source's {@code types} key
     */
    record Options(Path base, @Nullable String format, Map<ColumnRef, ColumnType> types) {}

    /**
     * Reads a source's keys, and contacts nothing. The keys that it asks the section for are the valid ones. It reports a
     * mistake to the section and goes on, so that the user hears of all mistakes together.
     */
    DataSource configure(Address address, Section keys, Options options);

    /** Describes the keys that {@link #configure} reads, for {@code dq schema}. */
    default List<Key> keys() {
        return List.of();
    }

    /** What to tell a user who gives one of this connector's keys to another kind of source, by key. */
    default Map<String, String> misplacedKeys() {
        return Map.of();
    }
}
