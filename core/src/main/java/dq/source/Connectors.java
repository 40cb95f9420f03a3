package dq.source;

import dq.Address;
import dq.rule.Section;
import dq.spi.Connector;
import dq.spi.DataSource;
import dq.table.ElasticsearchConnector;
import dq.table.JdbcConnector;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the connector for an address. Those that every job may need are listed here, and the others are plugins. */
final class Connectors {
    private static final Connector FILES = new FileConnector();
    private static final Map<Class<? extends Address>, Connector> SERVERS = Map.of(
            Address.Topic.class, new KafkaConnector(),
            Address.Database.class, new JdbcConnector(),
            Address.Index.class, new ElasticsearchConnector());

    private Connectors() {}

    /** Has the address's connector read its keys. The keys that every source takes must have been read. */
    static DataSource configure(Address address, Section keys, Connector.Options options) {
        DataSource source = address instanceof Address.Plugged plugged
                ? PluginSource.configure(plugged, keys, options)
                : SERVERS.getOrDefault(address.getClass(), FILES).configure(address, keys, options);
        Stream.concat(Stream.of(FILES), SERVERS.values().stream())
                .forEach(other -> other.misplacedKeys().forEach((key, reason) -> keys.refuseUnasked(reason, key)));
        return source;
    }
}
