package dq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dq.config.Variables;
import dq.io.Address;
import dq.job.Job;
import dq.job.RuleFile;
import dq.kafka.KafkaSettings;
import dq.result.Result;
import dq.result.ResultJson;
import dq.run.BatchRun;
import dq.run.RunOptions;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A folder of files, and batch runs over them. */
public final class Workspace implements AutoCloseable {
    public static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");
    public static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final ScratchFolder scratch = ScratchFolder.create();
    private final Path folder = scratch.newPath("work");

    private OptionalLong memory = OptionalLong.empty();

    private Progress progress = Progress.NONE;

    /** Has the runs that follow tell how far they have read. */
    public Workspace progress(Progress listener) {
        progress = listener;
        return this;
    }

    /** Limits the engine of the runs that follow. */
    public Workspace memory(long bytes) {
        memory = OptionalLong.of(bytes);
        return this;
    }

    public Workspace file(String name, String text) {
        return file(name, text.getBytes(UTF_8));
    }

    public Workspace file(String name, byte[] bytes) {
        try {
            Files.write(path(name), bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the rows of a DuckDB query as a Parquet file, with DuckDB's default compression. */
    public void parquet(String name, String query) throws SQLException {
        parquet(name, query, "snappy");
    }

    public void parquet(String name, String query, String compression) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute(
                    "COPY (%s) TO '%s' (FORMAT parquet, COMPRESSION %s)".formatted(query, path(name), compression));
        }
    }

    public Path path(String name) {
        try {
            Path path = folder.resolve(name);
            Files.createDirectories(path.getParent());
            return path;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The folder itself, which exists from then on. */
    public Path folder() {
        return path("dq.yaml").getParent();
    }

    public String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    public Job job(String rules) {
        return RuleFile.read(
                        file("dq.yaml", rules).path("dq.yaml"),
                        RuleFile.Settings.of(new Variables(Map.of("given", "a: b"), Map.of())))
                .job(Instant.now());
    }

    public JsonNode run(String rules) {
        return parse(ResultJson.of(result(rules)));
    }

    /** The result itself, for what its JSON leaves out, such as samples. */
    public Result result(String rules) {
        ReadContext readContext =
                new ReadContext(InputStream.nullInputStream(), new KafkaSettings("127.0.0.1:1", Map.of()), progress);
        RunOptions options = new RunOptions(
                readContext, Clock.fixed(NOW, ZoneOffset.UTC), memory, true, new Address.File(path("bad")));
        return BatchRun.run(job(rules), options, result -> {});
    }

    /** Runs one measure, named m, on a source named s, and returns its entry in the result. */
    public JsonNode measure(String source, String keys) {
        return run("{sources: {s: %s}, measures: [{name: m, %s}]}".formatted(source, keys))
                .at("/measures/0");
    }

    /** Likewise, from the source s to the target t. */
    public JsonNode compare(String source, String target, String keys) {
        return run("{sources: {s: %s, t: %s}, measures: [{name: m, source: s, target: t, %s}]}"
                        .formatted(source, target, keys))
                .at("/measures/0");
    }

    public List<JsonNode> badRecords(String name) {
        try {
            return Files.readAllLines(path("bad").resolve(name + ".jsonl")).stream()
                    .map(Workspace::parse)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The texts at those dotted paths, with spaces between. */
    public static String pick(JsonNode node, String paths) {
        return Stream.of(paths.split(" ", -1))
                .map(path -> node.at("/" + path.replace('.', '/')))
                .map(value ->
                        value.isMissingNode() ? "(absent)" : value.isValueNode() ? value.asText() : value.toString())
                .collect(joining(" "));
    }

    public static String metrics(JsonNode measure, String paths) {
        return pick(measure.get("metrics"), paths);
    }

    public static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
