package dq.iceberg;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.Bash;
import dq.cli.Installed;
import dq.cli.OnKafka;
import dq.cli.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real processes, of an installed copy and of the checkout. */
@Tag("servers")
class IcebergIT extends OnKafka {
    @Test
    void throughKillsAndBesideAnotherWriterEachRecordIsARowOnce() throws Exception {
        shell.dq("gen --count 100000 --to kafka:" + source);
        String transform =
                "transform --corrupt 0 --from kafka:%1$s --group %1$s --to iceberg:t --commit-every 1ms --once"
                        .formatted(source);
        String installed = "exec " + Installed.dq(shell, "iceberg") + " " + transform;
        for (int kill = 0; kill < 2; kill++) {
            long before = IcebergTables.count(shell, "t");
            Process process = Bash.start(shell, installed);
            try {
                Shell.eventually(() -> IcebergTables.count(shell, "t") > before || !process.isAlive());
            } finally {
                process.destroyForcibly();
            }
            assertThat(process.waitFor()).as(shell.read(".err")).isEqualTo(137);
        }
        // This process commits all the while that the last run does.
        Process last = Bash.start(shell, installed);
        int others = 0;
        try {
            for (; last.isAlive(); others++) {
                assertThat(shell.pipe("{\"id\":0}", "transform --corrupt 0 --to iceberg:t")
                                .exit())
                        .isZero();
            }
        } finally {
            last.destroyForcibly();
        }
        assertThat(last.waitFor()).as(shell.read(".err")).isZero();
        assertThat(IcebergTables.column(shell, "t", "id").stream()
                        .mapToLong(id -> (Long) id)
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.rangeClosed(1 - others, 100_000)
                        .map(id -> Math.max(0, id))
                        .toArray());
    }

    @Test
    void theLogToLakeExampleRunsAsItsCommentSays() throws Exception {
        Path example = Bash.CHECKOUT.resolve("examples/log-to-lake/dq.yaml");
        List<String> lines = Files.readAllLines(example);
        Files.copy(example, shell.folder.resolve("dq.yaml"));
        String script = lines.stream()
                .filter(line -> line.startsWith("#   dq "))
                .map(line -> line.substring(1))
                .collect(joining("\n"));
        Shell.Ran ran =
                Bash.run(shell, "set -e; dq() { %s \"$@\"; }\n%s".formatted(Installed.dq(shell, "iceberg"), script));
        assertThat(ran.out())
                .as(ran.err())
                .contains("log 2,000 rows · lines 2,000 rows · visits 2,000 rows", "3 passed");
    }

    @Test
    void aCopyWithoutThePluginSaysHowToGetIt() throws Exception {
        Shell.Ran ran = Bash.run(shell, Installed.dq(shell) + " gen --to iceberg:t");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("The iceberg plugin is not installed", "Unpack dq-iceberg-VERSION.tar.gz");
    }

    /** It takes a build of its own, and so runs with the slow tests. */
    @Test
    void aCheckoutBuildsThePluginWhenAJobAsksForIt() throws Exception {
        assertThat(Bash.run(shell, "dq gen --count 7 --to iceberg:t").exit())
                .as(shell.read(".err"))
                .isZero();
        assertThat(IcebergTables.count(shell, "t")).isEqualTo(7);
    }
}
