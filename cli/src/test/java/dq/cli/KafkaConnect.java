package dq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Servers;
import dq.connector.jdbc.Database;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Runs Kafka Connect with Debezium's connectors, from the jars in the folder that {@code CONNECT_LIB} names. */
final class KafkaConnect implements AutoCloseable {
    /** The settings under which events have no schema. */
    static final String NO_SCHEMAS = """
            key.converter=org.apache.kafka.connect.json.JsonConverter
            value.converter=org.apache.kafka.connect.json.JsonConverter
            key.converter.schemas.enable=false
            value.converter.schemas.enable=false
            """;

    private final Process process;
    private final Path log;

    /** Starts a connector for each topic prefix, with the given lines added to its properties. */
    KafkaConnect(Path folder, String servers, Database database, Map<String, String> connectors) throws IOException {
        Files.writeString(folder.resolve("worker.properties"), """
                bootstrap.servers=%s
                key.converter=org.apache.kafka.connect.json.JsonConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                offset.storage.file.filename=connect.offsets
                listeners=http://127.0.0.1:%s
                plugin.discovery=service_load
                """.formatted(servers, Servers.freePort()));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                requireNonNull(System.getenv("CONNECT_LIB"), "source .ci/install first") + "/*",
                "org.apache.kafka.connect.cli.ConnectStandalone",
                "worker.properties"));
        for (Map.Entry<String, String> connector : connectors.entrySet()) {
            String file = connector.getKey() + ".properties";
            Files.writeString(
                    folder.resolve(file),
                    properties(database, connector.getKey(), command.size()) + connector.getValue());
            command.add(file);
        }
        log = folder.resolve("connect.log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    private static String properties(Database database, String prefix, int number) {
        URI address = URI.create(database.url().substring("jdbc:".length()));
        String own = address.getScheme().equals("postgresql") ? """
                connector.class=io.debezium.connector.postgresql.PostgresConnector
                database.dbname=%2$s
                plugin.name=pgoutput
                slot.name=%1$s
                """ : """
                connector.class=io.debezium.connector.mariadb.MariaDbConnector
                database.include.list=%2$s
                database.server.id=%3$s
                database.ssl.mode=disable
                schema.history.internal=io.debezium.relational.history.MemorySchemaHistory
                """;
        return (own + """
                name=%1$s
                topic.prefix=%1$s
                database.hostname=127.0.0.1
                database.port=%4$s
                database.user=%5$s
                database.password=%6$s
                """)
                .formatted(
                        prefix,
                        address.getPath().substring(1),
                        100 + number,
                        address.getPort(),
                        Database.USER,
                        Database.PASSWORD);
    }

    /** Waits until that many connectors have taken their snapshot and follow the database's log. */
    void awaitStreaming(int connectors) throws Exception {
        Pattern streaming = Pattern.compile("Processing messages|Keepalive thread is running");
        Shell.eventually(() -> {
            String printed = Files.readString(log, ISO_8859_1);
            assertThat(process.isAlive()).as(printed).isTrue();
            return streaming.matcher(printed).results().count() >= connectors;
        });
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
