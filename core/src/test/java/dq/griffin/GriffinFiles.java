package dq.griffin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Outcome;
import dq.Workspace;
import dq.config.ConfigValue;
import dq.config.Node;
import dq.config.Problems;
import dq.config.Variables;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes Griffin's files in YAML, runs them, and reads what its HDFS sink leaves in {@code out/}. */
public final class GriffinFiles {
    private final Path folder;

    public GriffinFiles(Path folder) {
        this.folder = folder;
    }

    /**
     * A data source over a CSV without a header, in which ~ is null.
     *
     * @param schema as in {@code id int; name string}
     * @param rows with / between them
     */
    public String csv(String name, String schema, String rows) throws IOException {
        Files.writeString(folder.resolve(name + ".csv"), rows.isEmpty() ? "" : rows.replace('/', '\n') + "\n");
        return "{name: %1$s, connector: {type: file, config: {format: csv, paths: [%1$s.csv], options: {nullValue: '~'}, schema: [%2$s]}}}"
                .formatted(
                        name,
                        Stream.of(schema.split("; ", -1))
                                .map(column -> column.replaceFirst("(\\S+) (.*)", "{name: $1, type: '$2'}"))
                                .collect(joining(", ")));
    }

    /** Text as a YAML string. */
    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Writes a job called j, whose tmst is 7, with one sink. The body is its rules or measures. */
    public void job(String sources, String body) throws IOException {
        Files.writeString(folder.resolve("env.yaml"), "sinks: [{name: disk, type: hdfs, config: {path: out}}]");
        Files.writeString(
                folder.resolve("dq.yaml"),
                "name: j\ntimestamp: 7\nsinks: [disk]\ndata.sources: [%s]\n%s\n".formatted(sources, body));
    }

    /** Runs rules, which must not fail, and returns the {@code value} of their metrics. */
    public String value(String sources, String... rules) throws IOException {
        job(sources, "evaluate.rule: {rules: [" + String.join(", ", rules) + "]}");
        run();
        return Files.readString(folder.resolve("out/j/7/_METRICS"))
                .replaceFirst("(?s).*?\"value\":(.*),\"metadata\".*", "$1")
                .replace('"', '\'');
    }

    /** Translates a job. The names of the environment and of the service's job may be null. */
    GriffinJob translate(String job, String environment, String service) {
        return new GriffinJob(node(job), node(environment), node(service), folder, Map.of(), Problems.Sql.EMBEDDED);
    }

    private Node node(String name) {
        return name == null
                ? null
                : ConfigValue.ofFile(folder.resolve(name), new Variables(Map.of(), Map.of()), new Problems())
                        .node();
    }

    static Outcome run(GriffinJob job, Instant at) {
        return Outcome.of(job.job(at, console -> {}), at, true);
    }

    /** Runs what {@link #job} wrote, which must not fail. */
    public Result run() {
        Result result =
                run(translate("dq.yaml", "env.yaml", null), Workspace.NOW).finished();
        assertThat(result.status()).as(ResultJson.of(result)).isIn(Status.PASS, Status.WARN);
        return result;
    }

    /** The lines of a file of the job with rules, with apostrophes for quotes. */
    List<String> records(String file) throws IOException {
        return Files.readString(folder.resolve("out/j/7/" + file))
                .replace('"', '\'')
                .lines()
                .toList();
    }

    /** The folders in a job's folder, oldest first. */
    public List<Path> folders(String job) throws IOException {
        try (Stream<Path> folders = Files.list(folder.resolve(job))) {
            return folders.sorted().toList();
        }
    }

    public void copyExamples(Path checkout) throws IOException {
        try (Stream<Path> files = Files.list(checkout.resolve("examples/griffin"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
    }
}
