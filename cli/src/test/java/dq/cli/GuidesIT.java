package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.broker.Broker;
import dq.connector.jdbc.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Follows the tutorial and every page in {@code docs/guides} as a reader would, and checks each command's exit code and
 * output. A page starts in an empty folder with links to the checkout's {@code bin} and {@code examples}.
 *
 * <p>Every fenced block must be one of three kinds, so that no command goes untested:
 *
 * <ul>
 *   <li>A {@code console} block has commands, each on one line that starts with {@code "$ "}, and under each all that
 *       it prints on standard output and standard error. Its exit code must be 0, unless the next command is
 *       {@code echo $?}. The working folder and exported variables carry over to later commands.
 *   <li>A {@code console keeps-running} block has one command that the reader leaves running in another terminal. The
 *       test goes on once the lines shown are among those printed. At the end of the page, the command is stopped with
 *       SIGTERM and must exit with code 0.
 *   <li>Any other block is a file. The paragraph before it must say "Save this as `NAME`".
 * </ul>
 *
 * <p>In the output shown, {@code …} matches any text within a line, and a line that is only {@code …} matches any
 * number of lines. A stream's notice that it has waited for three seconds is ignored, because it depends on the load.
 *
 * <p>{@code dq broker} is run on a free port in place of 9092, and later commands find it through
 * {@code DQ_BOOTSTRAP_SERVER}. A page must therefore address topics as {@code kafka:TOPIC}.
 */
@Tag("servers")
class GuidesIT extends InShell {
    private static final String NEEDS_DEBEZIUM = "docs/guides/database-against-topic.md";
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*)\n");
    private static final Pattern FILE_NAME = Pattern.compile("Save\\s+this\\s+as\\s+`([^`]+)`");
    private static final Pattern BROKER_ADDRESS = Pattern.compile("127\\.0\\.0\\.1:[0-9]+");
    private static final Pattern WAIT_NOTICE = Pattern.compile("(?m)^lag [0-9,]+ · .*\n");

    /** A command, and the output that the page shows for it. */
    private record Command(String line, String shown) {}

    private record Started(String line, Process process, Path output) {
        String printed() throws IOException {
            // A running command may have written half a character, which Files.readString would refuse.
            String text = new String(Files.readAllBytes(output), UTF_8);
            return WAIT_NOTICE.matcher(text).replaceAll("");
        }
    }

    /** The commands that have not ended, with the newest first, so that a broker stops after its clients. */
    private final Deque<Started> running = new ArrayDeque<>();

    private int lastExit;

    static List<String> pages() throws IOException {
        try (Stream<Path> guides = Files.list(Bash.CHECKOUT.resolve("docs/guides"))) {
            Stream<String> names = guides.map(guide -> "docs/guides/" + guide.getFileName())
                    .filter(name -> name.endsWith(".md") && !name.equals(NEEDS_DEBEZIUM))
                    .sorted();
            return Stream.concat(Stream.of("docs/tutorial.md"), names).toList();
        }
    }

    @AfterEach
    void killWhatAFailureLeftRunning() throws InterruptedException {
        for (Started started : running) {
            started.process().descendants().forEach(ProcessHandle::destroyForcibly);
            started.process().destroyForcibly().waitFor();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCommandDoesWhatThePageShows(String page) throws Exception {
        // The launcher builds dq on first use, and its message about that belongs to no command on a page.
        Shell.Ran ran = Bash.run(shell, "ln -s \"$CHECKOUT/bin\" \"$CHECKOUT/examples\" . && dq --version");
        assertThat(ran.exit()).as("%s", ran.err()).isZero();
        follow(Files.readString(Bash.CHECKOUT.resolve(page)));
        // JUnit warns about each link that it finds in a temporary folder.
        Files.delete(shell.folder.resolve("bin"));
        Files.delete(shell.folder.resolve("examples"));
    }

    /** Sets up what the page asks for before its first command. */
    @Test
    void theDatabaseGuideWorksThroughDebezium() throws Exception {
        Path example = Bash.CHECKOUT.resolve("examples/database-against-topic");
        Database database = Database.postgres().execute(Files.readString(example.resolve("orders.sql")));
        try (Broker broker = Broker.start(0, shell.folder.resolve("kafka"), Map.of());
                KafkaConnect connect = new KafkaConnect(
                        shell.folder, broker.servers(), database, Map.of("shop", KafkaConnect.NO_SCHEMAS))) {
            connect.awaitStreaming(1);
            shell.environment.putAll(Map.of(
                    "DQ_BOOTSTRAP_SERVER", broker.servers(),
                    "DATABASE", database.address(),
                    "PSQL", database.address().substring("jdbc:".length())));
            Shell.eventually(
                    () -> shell.dq("measure kafka:shop.public.orders --check '{type: profiling, fail: total < 4}'")
                                    .exit()
                            == 0);
            everyCommandDoesWhatThePageShows(NEEDS_DEBEZIUM);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "```console\n$ echo 12\n13\n```",
                "```console\n$ echo not shown >&2\n```",
                "```console\n$ seq 3\n1…3\n```",
                "```console\n$ false | cat\n```",
                "```console\n$ (exit 2)\n$ echo $?\n1\n```",
                "```console\nfalse\n$ true\n```",
                "```console keeps-running\n$ echo ended\nready\n```",
                "```sh\nfalse\n```",
                "A page without commands."
            })
    void aWrongPageFails(String page) {
        assertThatThrownBy(() -> follow(page)).isInstanceOf(AssertionError.class);
    }

    private void follow(String page) throws Exception {
        assertThat(page).contains("```");
        shell.file(".state", "");
        Matcher block = BLOCK.matcher(page);
        for (int proseStart = 0; block.find(); proseStart = block.end()) {
            switch (block.group(1)) {
                case "console" -> runAll(commands(block.group(2)));
                case "console keeps-running" -> leaveRunning(commands(block.group(2)));
                default -> save(page.substring(proseStart, block.start()), block.group(2));
            }
        }
        while (!running.isEmpty()) {
            Started newest = running.element();
            newest.process().destroy();
            awaitNewest();
            assertThat(lastExit)
                    .as("the exit code of `%s`, which printed:%n%s", newest.line(), newest.printed())
                    .isZero();
        }
    }

    private static List<Command> commands(String block) {
        assertThat(block).startsWith("$ ");
        String[] outputs = COMMAND.split(block, -1);
        List<Command> commands = new ArrayList<>();
        Matcher command = COMMAND.matcher(block);
        while (command.find()) {
            commands.add(new Command(command.group(1), outputs[commands.size() + 1]));
        }
        return commands;
    }

    private void runAll(List<Command> commands) throws Exception {
        for (int i = 0; i < commands.size(); i++) {
            Command command = commands.get(i);
            Started started = start(command.line());
            awaitNewest();
            String printed = started.printed();
            assertThat(pattern(command.shown()).matcher(printed).matches())
                    .withFailMessage("`%s` printed:%n%s%nThe page shows:%n%s", command.line(), printed, command.shown())
                    .isTrue();
            boolean exitIsShown =
                    i + 1 < commands.size() && commands.get(i + 1).line().equals("echo $?");
            if (!exitIsShown) {
                assertThat(lastExit).as("the exit code of `%s`", command.line()).isZero();
            }
        }
    }

    private void leaveRunning(List<Command> commands) throws Exception {
        assertThat(commands).as("the commands of a keeps-running block").hasSize(1);
        Command command = commands.get(0);
        if (command.line().startsWith("dq broker")) {
            Started broker = startUntilPrinted(
                    command.line() + " --port 0", command.shown().replace(":9092", ":…"));
            Matcher address = BROKER_ADDRESS.matcher(broker.printed());
            assertThat(address.find()).as("the broker prints its address").isTrue();
            Files.writeString(
                    shell.folder.resolve(".state"), "export DQ_BOOTSTRAP_SERVER=" + address.group() + "\n", APPEND);
        } else {
            startUntilPrinted(command.line(), command.shown());
        }
    }

    private Started startUntilPrinted(String line, String shown) throws Exception {
        // With exec, the signal that stops the process reaches the command and not its shell.
        Started started = start("exec " + line);
        Pattern expected = pattern(shown);
        try {
            Shell.eventually(() -> {
                assertThat(started.process().isAlive()).as("still running").isTrue();
                return expected.matcher(started.printed()).find();
            });
        } catch (AssertionError e) {
            throw new AssertionError(
                    "`%s` printed:%n%s%nThe page shows:%n%s".formatted(line, started.printed(), shown), e);
        }
        return started;
    }

    private void save(String prose, String content) throws Exception {
        String paragraph = prose.substring(prose.stripTrailing().lastIndexOf("\n\n") + 1);
        Matcher name = FILE_NAME.matcher(paragraph);
        assertThat(name.find())
                .withFailMessage("This block is not a console block, and no \"Save this as\" names it:%n%s", content)
                .isTrue();
        shell.file(".saved", content);
        runAll(List.of(new Command("cp \"$PAGE_FOLDER/.saved\" '" + name.group(1) + "'", "")));
    }

    /** Each command has a shell of its own, which takes over the folder, variables and exit code of the one before. */
    private Started start(String line) throws IOException {
        Path output = Files.createTempFile(shell.folder, ".printed", "");
        Process process = Bash.start(shell, """
                exec >%s 2>&1 </dev/null
                PAGE_FOLDER=$PWD
                source ./.state
                trap '{ export -p; printf "cd %%q\\n" "$PWD"; } >"$PAGE_FOLDER/.state"' EXIT
                set -o pipefail
                (exit %d)
                %s
                """.formatted(output.getFileName(), lastExit, line));
        Started started = new Started(line, process, output);
        running.push(started);
        return started;
    }

    private void awaitNewest() throws InterruptedException {
        lastExit = running.element().process().waitFor();
        running.pop();
    }

    private static Pattern pattern(String shown) {
        String lines = shown.lines()
                .map(line -> line.equals("…")
                        ? "(?:.*\n)*"
                        : Stream.of(line.split("…", -1)).map(Pattern::quote).collect(joining(".*", "^", "\n")))
                .collect(joining());
        return Pattern.compile(lines, Pattern.MULTILINE);
    }
}
