package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes Griffin's files in YAML, and reads what its HDFS sink leaves in {@code out/}. */
public final class GriffinFiles {
    static final String RUN = "measure --env env.yaml";

    private final Shell shell;

    public GriffinFiles(Shell shell) {
        this.shell = shell;
    }

    /**
     * A data source over a CSV without a header, in which ~ is null.
     *
     * @param schema as in {@code id int; name string}
     * @param rows with / between them
     */
    String csv(String name, String schema, String rows) throws IOException {
        shell.file(name + ".csv", rows.isEmpty() ? "" : rows.replace('/', '\n') + "\n");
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
    void job(String sources, String body) throws IOException {
        shell.file("env.yaml", "sinks: [{name: disk, type: hdfs, config: {path: out}}]")
                .file(
                        "dq.yaml",
                        "name: j\ntimestamp: 7\nsinks: [disk]\ndata.sources: [%s]\n%s\n".formatted(sources, body));
    }

    /** Runs rules, which must exit 0, and returns the {@code value} of their metrics. */
    String value(String sources, String... rules) throws IOException {
        job(sources, "evaluate.rule: {rules: [" + String.join(", ", rules) + "]}");
        run();
        return shell.read("out/j/7/_METRICS")
                .replaceFirst("(?s).*?\"value\":(.*),\"metadata\".*", "$1")
                .replace('"', '\'');
    }

    void run() {
        Shell.Ran ran = shell.dq(RUN);
        assertThat(ran.exit()).as(ran.out() + ran.err()).isZero();
    }

    /** The lines of a file of the job with rules, with apostrophes for quotes. */
    List<String> records(String file) throws IOException {
        return shell.read("out/j/7/" + file).replace('"', '\'').lines().toList();
    }

    /** The folders in a job's folder, oldest first. */
    public List<Path> folders(String job) throws IOException {
        try (Stream<Path> folders = Files.list(shell.folder.resolve(job))) {
            return folders.sorted().toList();
        }
    }

    public void copyExamples() throws IOException {
        try (Stream<Path> files = Files.list(Bash.CHECKOUT.resolve("examples/griffin"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, shell.folder.resolve(file.getFileName()));
            }
        }
    }
}
