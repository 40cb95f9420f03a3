package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dq.Servers;
import dq.Tasks;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs commands in this process, in a folder, as a user's shell would. */
public final class Shell {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A command that has ended. */
    public record Ran(int exit, String out, String err) {
        /** For each result printed, the texts at those paths. */
        public List<String> each(String paths) {
            return out.lines().map(line -> pick(line, paths)).toList();
        }
    }

    /** A command on a thread of its own. */
    public record Running(Terminal terminal, Future<Integer> exit, ByteArrayOutputStream out, ByteArrayOutputStream err)
            implements AutoCloseable {
        public Ran soFar() {
            return new Ran(-1, out.toString(UTF_8), err.toString(UTF_8));
        }

        Ran await() {
            int code = Tasks.await(exit);
            return new Ran(code, out.toString(UTF_8), err.toString(UTF_8));
        }

        public Ran stop() {
            terminal.signals().finishFirst(Signals.Work.ENDLESS).request();
            return await();
        }

        @Override
        public void close() {
            stop();
        }
    }

    public final Path folder;
    public final Map<String, String> environment = new HashMap<>(Map.of("DQ_BOOTSTRAP_SERVER", "127.0.0.1:1"));
    Terminal.Screen screen = Terminal.Screen.NONE;
    Clock clock = Clock.systemUTC();

    Shell(Path folder) {
        this.folder = folder;
    }

    public Shell file(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
        return this;
    }

    public String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    public Ran dq(String line) {
        return pipe("", line);
    }

    public Ran pipe(String stdin, String line) {
        return start(new ByteArrayInputStream(stdin.getBytes(UTF_8)), line).await();
    }

    public Running start(String line) {
        return start(InputStream.nullInputStream(), line);
    }

    /** Words are split at spaces, except inside single quotes. */
    Running start(InputStream stdin, String line) {
        String[] words = Pattern.compile("'([^']*)'|\\S+")
                .matcher(line)
                .results()
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                .toArray(String[]::new);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(stdin, out, err, environment, folder, screen, clock);
        return new Running(terminal, Tasks.start("test", () -> Dq.run(terminal, words)), out, err);
    }

    /** The texts at dotted paths, with spaces between; m stands for the first measure's metrics. */
    public static String pick(String json, String paths) {
        try {
            JsonNode root = JSON.readTree(json);
            return Stream.of(paths.split(" ", -1))
                    .map(path -> root.at("/"
                            + path.replaceFirst("^m\\.", "measures.0.metrics.").replace('.', '/')))
                    .map(value -> value.isMissingNode() ? "-" : value.isValueNode() ? value.asText() : value.toString())
                    .collect(joining(" "));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for another thread or process. */
    public static void eventually(Callable<Boolean> condition) throws Exception {
        Servers.eventually(condition);
    }
}
