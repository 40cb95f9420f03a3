package dq.sink;

import dq.Plugins;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.io.Address;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads the entries of a rule file's {@code sinks}. */
public final class Sinks {
    private static final List<SinkFactory> BUILT_IN =
            List.of(new FolderSink.Factory(), new TopicSink.Factory(), new ElasticsearchSink.Factory());

    private Sinks() {}

    /** Describes the keys of the built-in sinks. */
    public static List<Key> keys() {
        return Key.join(
                BUILT_IN.stream().flatMap(factory -> factory.keys().stream()).toList(),
                Key.text("to", "A folder, hdfs://…, s3://…, kafka:TOPIC, mongodb://… or elasticsearch+https://…")
                        .mandatory());
    }

    /** Reads an address or a mapping. {@code -} yields no sink, as standard output gets every result anyway. */
    public static Optional<SinkConfig> read(ConfigValue entry, Path base) {
        return entry.asSectionWith("to").section(keys -> {
            Optional<Address> address = keys.require("to").flatMap(value -> value.as(text -> address(text, base)));
            if (address.isEmpty()) {
                keys.ignoreRemainingKeys();
            }
            return address.flatMap(to -> factoryOf(to).map(factory -> factory.configure(to, keys, base)));
        });
    }

    /** Parses a sink's address. Throws {@link IllegalArgumentException}, worded for the user, if it is unsupported. */
    public static Address address(String text, Path base) {
        Address address = Address.parse(text, base);
        if (!(address instanceof Address.StandardStream) && factoryOf(address).isEmpty()) {
            throw new IllegalArgumentException(text.substring(0, text.indexOf(':'))
                    + ": addresses are not supported here; results go to a folder, a topic, an index or mongodb://");
        }
        if (address instanceof Address.Index index && index.name().matches(".*[*,].*")) {
            throw new IllegalArgumentException(Address.Index.NAME_RULE);
        }
        return address;
    }

    private static Optional<SinkFactory> factoryOf(Address address) {
        return BUILT_IN.stream()
                .filter(factory -> factory.accepts(address))
                .findFirst()
                .or(() -> address instanceof Address.ConnectorAddress table
                        ? Plugins.has(table.plugin()) || !Plugins.shipsSink(table.plugin())
                                ? Plugins.lookUp(SinkFactory.class, table.plugin())
                                : Optional.of(Plugins.find(SinkFactory.class, table.plugin()))
                        : Optional.empty());
    }
}
