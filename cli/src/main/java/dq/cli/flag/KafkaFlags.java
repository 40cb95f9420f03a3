package dq.cli.flag;

import dq.RunException;
import dq.UsageException;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.kafka.KafkaSettings;
import dq.pipeline.PipelineContext;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that can reach Kafka. */
public final class KafkaFlags {
    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            order = 90,
            description = "The broker of kafka:TOPIC addresses. Default: $DQ_BOOTSTRAP_SERVER, else localhost:9092.")
    private @Nullable String servers;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            order = 91,
            description = "Kafka client properties, for SASL and TLS.")
    private @Nullable Path file;

    public KafkaSettings settings(Terminal terminal) {
        Map<String, String> properties = new HashMap<>();
        if (file != null) {
            Properties loaded = new Properties();
            try {
                loaded.load(new StringReader(Files.readString(file).replaceFirst("^\uFEFF", "")));
            } catch (CharacterCodingException e) {
                throw new UsageException(file + " is not UTF-8; save it with that encoding");
            } catch (IOException e) {
                throw new UsageException(String.valueOf(
                        RunException.of("read --kafka-config " + file, e).getMessage()));
            } catch (IllegalArgumentException e) {
                throw new UsageException(
                        file + " is no properties file: " + e.getMessage() + " Write a backslash as two");
            }
            loaded.stringPropertyNames().forEach(name -> properties.put(name, loaded.getProperty(name)));
        }
        String chosen = Stream.of(
                        servers, terminal.environment().get("DQ_BOOTSTRAP_SERVER"), properties.get("bootstrap.servers"))
                .filter(candidate -> candidate != null && !candidate.isBlank())
                .findFirst()
                .orElse("localhost:9092");
        return new KafkaSettings(chosen, properties);
    }

    public PipelineContext pipelineContext(Terminal terminal, Signals.Work work) {
        return new PipelineContext(
                terminal.stdin(),
                terminal.stdout(),
                settings(terminal),
                terminal.signals().finishFirst(work),
                terminal::warn);
    }
}
