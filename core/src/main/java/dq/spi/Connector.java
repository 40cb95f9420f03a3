package dq.spi;

import dq.Plugin;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.sql.Condition;
import dq.value.ColumnType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads one kind of source, such as Kafka topics or Iceberg tables. A connector defines the scheme of its addresses and
 * the keys that go with them. It is listed in {@code META-INF/services/dq.Plugin}, in a plugin or in dq itself.
 */
public interface Connector extends Plugin {
    /**
     * Settings that a connector may need besides its own keys.
     *
     * @param base the folder that relative paths are resolved against
     * @param format the value of {@code --input-format}, or null if that flag is not given
     * @param types the source's {@code types} key
     * @param where the source's {@code where} key, or null. dq applies it itself, so a connector need not
     */
    record Options(
            Path base,
            @Nullable String format,
            Map<ColumnRef, ColumnType> types,
            @Nullable Condition where) {}

    /**
     * Parses a source's keys without contacting any server. The keys that this method requests from the section count
     * as the valid keys. It reports each mistake to the section and continues, so that the user sees all mistakes
     * together.
     */
    DataSource configure(Address address, Section keys, Options options);

    /** Describes the keys that {@link #configure} reads, for {@code dq schema}. */
    default List<Key> keys() {
        return List.of();
    }

    /** Returns, by key, the message for a user who sets one of this connector's keys on another kind of source. */
    default Map<String, String> misplacedKeys() {
        return Map.of();
    }
}
