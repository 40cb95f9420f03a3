package dq.connector;

import dq.config.Key;
import dq.config.Section;
import dq.connector.elasticsearch.ElasticsearchConnector;
import dq.connector.file.FileConnector;
import dq.connector.jdbc.JdbcConnector;
import dq.connector.kafka.KafkaConnector;
import dq.io.Address;
import dq.spi.Connector;
import dq.spi.DataSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the connector for an address. The built-in connectors are listed here, and all others are plugins. */
final class Connectors {
    private static final Connector FILES = new FileConnector();
    private static final Map<Class<? extends Address>, Connector> SERVERS = Map.of(
            Address.Topic.class, new KafkaConnector(),
            Address.Database.class, new JdbcConnector(),
            Address.Index.class, new ElasticsearchConnector());

    private Connectors() {}

    private static Stream<Connector> builtIn() {
        return Stream.concat(Stream.of(FILES), SERVERS.values().stream().sorted(Comparator.comparing(Connector::name)));
    }

    static List<Key> keys() {
        return builtIn().flatMap(connector -> connector.keys().stream()).toList();
    }

    /** Lets the address's connector parse its keys. The keys that all sources share must already have been read. */
    static DataSource configure(Address address, Section keys, Connector.Options options) {
        DataSource source = address instanceof Address.ConnectorAddress table
                ? PluginSource.configure(table, keys, options)
                : SERVERS.getOrDefault(address.getClass(), FILES).configure(address, keys, options);
        builtIn().forEach(other -> other.misplacedKeys().forEach((key, reason) -> keys.refuseUnasked(reason, key)));
        return source;
    }
}
