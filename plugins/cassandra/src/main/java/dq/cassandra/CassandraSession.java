package dq.cassandra;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import dq.RunException;
import dq.Secrets;
import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.io.Address;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Connects to a Cassandra cluster, using the address's hosts and login and the source's {@code properties}. */
final class CassandraSession {
    private static final int PORT = 9042;
    private static final List<String> KEYS = List.of("user", "password", "datacenter", "consistency", "ssl");

    /** The driver's defaults. Reads use a quorum, because a lagging replica would make rows appear to be missing. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "basic.request.consistency", "LOCAL_QUORUM",
            "basic.request.timeout", "60 seconds",
            "basic.request.default-idempotence", "true",
            "basic.load-balancing-policy.class", "DcInferringLoadBalancingPolicy",
            "advanced.metadata.schema.enabled", "false",
            "advanced.metadata.token-map.enabled", "false",
            "advanced.netty.io-group.shutdown.quiet-period", "0",
            "advanced.netty.admin-group.shutdown.quiet-period", "0",
            "advanced.netty.daemon", "true");

    private final Address.ConnectorAddress address;
    private final Map<String, String> options = new HashMap<>(DEFAULTS);
    private final String user;
    private final String password;

    CassandraSession(Address.ConnectorAddress address, Map<String, String> given) {
        this.address = address;
        Map<String, String> properties = given;
        user = properties.getOrDefault(
                "user", address.login().map(Address.Login::user).orElse(""));
        password = properties.getOrDefault(
                "password", address.login().map(Address.Login::password).orElse(""));
        properties.forEach(this::set);
    }

    private void set(String key, String value) {
        switch (key) {
            case "user", "password" -> {}
            case "datacenter" -> options.put("basic.load-balancing-policy.local-datacenter", value);
            case "consistency" -> options.put("basic.request.consistency", value.toUpperCase(Locale.ROOT));
            case "ssl" -> {
                if (!value.matches("true|false")) {
                    throw new UsageException(address + ": the property ssl is true or false");
                }
                if (value.equals("true")) {
                    options.putIfAbsent("advanced.ssl-engine-factory.class", "DefaultSslEngineFactory");
                }
            }
            default -> {
                if (!key.matches("(basic|advanced)(\\.[\\w-]+)+")) {
                    throw new UsageException(
                            address + ": unknown property " + Words.quoted(key) + Spelling.hint(key, KEYS));
                }
                options.put(key, value);
            }
        }
    }

    CqlSession open() {
        List<InetSocketAddress> servers = address.servers(PORT).stream()
                .map(server -> new InetSocketAddress(server.getHostString(), server.getPort()))
                .filter(server -> !server.isUnresolved())
                .toList();
        if (servers.isEmpty()) {
            throw new RunException("Cannot read " + address + ": the host name is unknown");
        }
        ClassLoader loader = CassandraSession.class.getClassLoader();
        ProgrammaticDriverConfigLoaderBuilder settings = DriverConfigLoader.programmaticBuilder(loader);
        options.forEach((path, value) -> settings.withString(() -> path, value));
        try {
            CqlSessionBuilder session = CqlSession.builder()
                    .withClassLoader(loader)
                    .withConfigLoader(settings.build())
                    .addContactPoints(servers);
            return (user.isEmpty() ? session : session.withAuthCredentials(user, password)).build();
        } catch (IllegalArgumentException | IllegalStateException | com.typesafe.config.ConfigException e) {
            throw new UsageException(address + ": its properties are wrong: " + withoutPassword(Words.reason(e)));
        }
    }

    String withoutPassword(String text) {
        return Secrets.maskWords(List.of(password), text);
    }
}
