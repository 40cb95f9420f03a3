package dq.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.UsageException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A single Kafka node in KRaft mode on the loopback address. New topics have one partition and never expire. */
public final class Broker implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String CONTROLLER = "CONTROLLER";

    private final KafkaRaftServer server;
    private final int port;

    private Broker(KafkaRaftServer server, int port) {
        this.server = server;
        this.port = port;
    }

    /**
     * Starts a broker, and returns once it accepts requests.
     *
     * @param port the port, or 0 for any free port
     * @param folder the data folder, which must be empty or have been used by a broker before
     * @param settings server properties that override the defaults
     */
    public static Broker start(int port, Path folder, Map<String, String> settings) {
        int chosen;
        int controller;
        try (ServerSocket clients = claim(port);
                ServerSocket quorum = claim(0)) {
            chosen = clients.getLocalPort();
            controller = quorum.getLocalPort();
        } catch (IOException e) {
            throw new RunException(
                    "Cannot listen on " + HOST + ":" + port
                            + ": the port is taken or not allowed; --port names another",
                    e);
        }
        String data = folder.toAbsolutePath().toString();
        if (data.contains(",")) {
            throw new UsageException("Kafka cannot use " + data + ", since the path has a comma");
        }
        Properties config = config(chosen, controller, data);
        config.putAll(settings);
        KafkaRaftServer server = null;
        try {
            format(folder);
            server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
            server.startup();
            return new Broker(server, chosen);
        } catch (IOException e) {
            throw RunException.of("keep topics in " + folder, e);
        } catch (Exception e) {
            if (server != null) {
                server.shutdown();
            }
            throw new RunException("Cannot start Kafka in " + folder + ": " + e.getMessage(), e);
        }
    }

    private static ServerSocket claim(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    private static void format(Path folder) throws Exception {
        Files.createDirectories(folder);
        if (Files.exists(folder.resolve("meta.properties"))) {
            return;
        }
        try (Stream<Path> files = Files.list(folder)) {
            if (files.findAny().isPresent()) {
                throw new IOException("it holds other files; name an empty folder");
            }
        }
        String data = folder.toAbsolutePath().toString();
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(data)
                .setMetadataLogDirectory(data)
                .setControllerListenerName(CONTROLLER)
                .setReleaseVersion(MetadataVersion.latestProduction())
                .run();
    }

    private static Properties config(int port, int controller, String folder) {
        Properties config = new Properties();
        config.putAll(Map.of(
                "process.roles",
                "broker,controller",
                "node.id",
                "1",
                "listeners",
                "CLIENT://%1$s:%2$s,%3$s://%1$s:%4$s".formatted(HOST, port, CONTROLLER, controller),
                "listener.security.protocol.map",
                "CLIENT:PLAINTEXT," + CONTROLLER + ":PLAINTEXT",
                "inter.broker.listener.name",
                "CLIENT",
                "controller.listener.names",
                CONTROLLER,
                "controller.quorum.voters",
                "1@" + HOST + ":" + controller,
                "log.dirs",
                folder));
        Stream.of(
                        "offsets.topic.num.partitions",
                        "offsets.topic.replication.factor",
                        "transaction.state.log.num.partitions",
                        "transaction.state.log.replication.factor",
                        "transaction.state.log.min.isr",
                        "share.coordinator.state.topic.replication.factor",
                        "share.coordinator.state.topic.min.isr")
                .forEach(name -> config.put(name, "1"));
        config.putAll(Map.of(
                // Records stamped by --start-time would otherwise expire at once, or be refused as too new.
                "log.retention.ms", "-1",
                "log.message.timestamp.after.max.ms", String.valueOf(Long.MAX_VALUE),
                "log.roll.ms", String.valueOf(Long.MAX_VALUE),
                "message.max.bytes", String.valueOf(33 << 20),
                "group.initial.rebalance.delay.ms", "0",
                "log.cleaner.dedupe.buffer.size", String.valueOf(8 << 20),
                "socket.send.buffer.bytes", "-1",
                "socket.receive.buffer.bytes", "-1",
                // There is no other broker to hand partitions over to.
                "controlled.shutdown.enable", "false",
                "metric.reporters", ""));
        config.putAll(Map.of("broker.heartbeat.interval.ms", "300", "broker.session.timeout.ms", "6000"));
        return config;
    }

    public int port() {
        return port;
    }

    /** Returns the address that clients connect to. */
    public String servers() {
        return HOST + ":" + port;
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
