package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs what the manual and the examples tell people to type. */
@Tag("servers")
class ManualIT extends OnKafka {
    private static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
                .matcher(Files.readString(Bash.CHECKOUT.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void theDemoAgreesAndLeavesNothing() throws Exception {
        assertThat(blocks("README.md", "sh").get(1).lines().map(line -> line.replaceFirst(" *#.*", "")))
                .containsExactly("bin/dq demo", "mvn verify");
        Shell.Ran ran = Bash.run(shell, "dq demo");
        assertThat(ran.exit()).as(ran.err()).isZero();
        assertThat(ran.out()).containsPattern("changed ([1-9][0-9,]+) records. Accuracy found \\1. They agree.");
        assertThat(ran.out()).contains("are longer by a suffix", "The transform stands still", " 0 reported lost");
        assertThat(shell.folder.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void theReadmePrintsWhatItShows() throws Exception {
        shell.file("dq.yaml", blocks("README.md", "yaml").get(0));
        List<String> scripts = new ArrayList<>(blocks("README.md", "sh"));
        scripts.removeIf(script -> script.contains("mvn verify"));
        StringBuilder printed = new StringBuilder();
        List<Integer> exits = new ArrayList<>();
        StringBuilder errors = new StringBuilder();
        for (String script : scripts) {
            for (String command : script.lines().toList()) {
                Shell.Ran ran = Bash.run(shell, "ln -sf \"$CHECKOUT/bin\" \"$CHECKOUT/examples\" .\n" + command);
                exits.add(ran.exit());
                printed.append(ran.out());
                errors.append(ran.err());
            }
        }
        // Making and damaging the records succeeds, and the commands that check data find its faults.
        assertThat(exits).as("%s", errors).containsExactly(1, 0, 0, 1, 1);
        assertThat(blocks("README.md", "text"))
                .isNotEmpty()
                .allSatisfy(shown -> assertThat(printed).contains(shown.replaceFirst(" in [0-9.]+ s\n", "")));
    }

    @Test
    void everyWholeRuleFileInTheManualIsValid() throws IOException {
        List<String> files = new ArrayList<>();
        try (Stream<Path> pages = Files.walk(Bash.CHECKOUT.resolve("docs"))) {
            for (Path page :
                    pages.filter(file -> file.toString().endsWith(".md")).toList()) {
                blocks(page.toString(), "yaml").stream()
                        .filter(block -> block.contains("measures:") && !block.startsWith("measures:"))
                        .forEach(files::add);
            }
        }
        assertThat(files).isNotEmpty();
        shell.environment.put("DATABASE", "jdbc:postgresql://127.0.0.1:1/shop");
        for (String file : files) {
            assertThat(shell.file("dq.yaml", file).dq("validate").err()).isEmpty();
        }
    }

    @Test
    void theFruitExampleRunsAsItsCommentSays() throws Exception {
        String script = Files.readAllLines(Bash.CHECKOUT.resolve("examples/fruit/dq.yaml")).stream()
                .filter(line -> line.startsWith("#   dq "))
                .map(line -> line.substring(1))
                .collect(joining("\n"));
        Shell.Ran ran = Bash.run(shell, "set -e; ln -s \"$CHECKOUT/examples\" .\n" + script);
        assertThat(ran.out()).as(ran.err()).contains("1 warned, 4 passed");
    }
}
