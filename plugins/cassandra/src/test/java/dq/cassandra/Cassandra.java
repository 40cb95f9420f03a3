package dq.cassandra;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dq.Servers;
import dq.cli.ServerProcess;
import dq.cli.Shell;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.github.jamm.MemoryMeter;

/** A real node in a JVM of its own, which asks for the login cassandra:cassandra. */
final class Cassandra implements AutoCloseable {
    private static final String SETTINGS = """
            cluster_name: test
            num_tokens: 1
            partitioner: org.apache.cassandra.dht.Murmur3Partitioner
            endpoint_snitch: SimpleSnitch
            authenticator: PasswordAuthenticator
            commitlog_sync: periodic
            commitlog_sync_period: 10s
            listen_address: 127.0.0.1
            rpc_address: 127.0.0.1
            native_transport_port: %d
            storage_port: %d
            crypto_provider: [{class_name: org.apache.cassandra.security.JREProvider}]
            seed_provider:
              - {class_name: org.apache.cassandra.locator.SimpleSeedProvider, parameters: [{seeds: "127.0.0.1:%2$d"}]}
            """;

    final int port = Servers.freePort();
    private final ServerProcess process;
    private CqlSession session;

    Cassandra(Path folder) throws Exception {
        Path settings =
                Files.writeString(folder.resolve("cassandra.yaml"), SETTINGS.formatted(port, Servers.freePort()));
        List<String> arguments = new ArrayList<>(List.of(
                "-javaagent:"
                        + Path.of(MemoryMeter.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI()),
                "-Dcassandra.config=" + settings.toUri(),
                "-Dcassandra.storagedir=" + folder,
                "-Dcassandra-foreground=true",
                "-Dcassandra.unsafesystem=true",
                "-Dcassandra.ring_delay_ms=0",
                "-Dcassandra.skip_wait_for_gossip_to_settle=0",
                "-Dcassandra.superuser_setup_delay_ms=0"));
        Stream.of(
                        "jdk.internal.misc",
                        "jdk.internal.ref",
                        "sun.nio.ch",
                        "java.io",
                        "java.nio",
                        "java.lang",
                        "java.lang.reflect",
                        "java.util",
                        "java.util.concurrent",
                        "java.util.concurrent.atomic")
                .forEach(name -> arguments.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        arguments.add("org.apache.cassandra.service.CassandraDaemon");
        process = new ServerProcess(folder, arguments, port);
        // The first role is made a moment after the port opens.
        Shell.eventually(this::connect);
    }

    private boolean connect() {
        try {
            session = CqlSession.builder()
                    .addContactPoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                    .withLocalDatacenter("datacenter1")
                    .withAuthCredentials("cassandra", "cassandra")
                    .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                            .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                            .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                            .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                            .build())
                    .build();
            return true;
        } catch (AllNodesFailedException notYet) {
            return false;
        }
    }

    void execute(String... statements) {
        Stream.of(statements).forEach(session::execute);
    }

    @Override
    public void close() {
        try (process) {
            session.close();
        }
    }
}
