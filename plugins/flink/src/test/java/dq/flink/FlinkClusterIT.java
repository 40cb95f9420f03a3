package dq.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.Bash;
import dq.cli.Installed;
import dq.cli.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An installed copy and the job's jar, against a standalone cluster of two TaskManagers. */
@Tag("servers")
class FlinkClusterIT extends OnFlink {
    private static Flink flink;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        flink = new Flink(folder);
        flink.addTaskManager();
        flink.addTaskManager();
    }

    @AfterAll
    static void stop() {
        flink.close();
    }

    @AfterEach
    void cancelWhatStillRuns() throws Exception {
        flink.cancelAll();
    }

    @BeforeEach
    void awaitAnIdleCluster() throws Exception {
        Shell.eventually(
                () -> flink.ask("/overview", "slots-total slots-available").equals("4 4"));
        create(source, PARTITIONS);
    }

    /** The job takes every slot, so the kill hits it; and records keep coming meanwhile. */
    @ParameterizedTest
    @ValueSource(strings = {"kafka", "iceberg"})
    void throughTheKillOfATaskManagerItGivesTheEmbeddedOutputAndCounts(String scheme) throws Exception {
        sendFruit(1000);
        Process client = Bash.start(
                shell,
                "exec %s %s --engine flink --flink %s %s"
                        .formatted(
                                Installed.dq(shell, "flink", "iceberg"),
                                transform(scheme, target),
                                flink.address(),
                                scheme.equals("kafka") ? "" : "--commit-every 1s"));
        try {
            awaitGroup(client::isAlive);
            assertThat(flink.ask("/overview", "slots-available"))
                    .as(shell.read(".err"))
                    .isEqualTo("0");
            sendFruit(20_000);
            flink.killOldestTaskManager();
            sendFruit(5000);
            flink.addTaskManager();
            awaitGroup(client::isAlive);
            client.destroy();
            Shell.Ran ran = new Shell.Ran(client.waitFor(), "", shell.read(".err"));
            assertThat(summary(ran)).isEqualTo(assertTargetIsTheEmbeddedOutput(scheme));
            String job = "/jobs/" + ran.err().replaceFirst("(?s).*/running/(\\w+).*", "$1");
            assertThat(flink.ask(job, "state")).isEqualTo("CANCELED");
            assertThat(flink.ask(job + "/exceptions", "exceptionHistory.entries"))
                    .isNotEqualTo("[]");
        } finally {
            client.destroyForcibly();
        }
    }

    private Shell.Ran flinkRun(String options, String arguments) throws Exception {
        return Bash.run(
                shell,
                "%s run %s '%s' %s"
                        .formatted(flink.client(), options, Flink.PLUGIN.resolve("dq-flink-job.jar"), arguments));
    }

    @Test
    void theJarRunsUnderFlinksOwnClient() throws Exception {
        sendFruit(1000);
        Shell.Ran ran = flinkRun("-p 2", transform("iceberg", target) + "--once");
        assertThat(summary(ran)).isEqualTo(assertTargetIsTheEmbeddedOutput("iceberg"));
    }

    @Test
    void aDetachedJobGoesOnByItselfAndIsWaitedFor() throws Exception {
        shell.dq("gen --count 300 --start-time 2026-01-31T08:00:00Z --to kafka:" + source);
        Shell.Ran ran = flinkRun("-d", "copy --from kafka:%s --to kafka:%s --group %2$s".formatted(source, target));
        assertThat(ran.exit()).as(ran.err()).isZero();
        shell.file("dq.yaml", """
                sources: {source: "${S}", target: "${T}"}
                measures: [{type: accuracy, source: source, target: target, key: [id]}]
                stream: {window: 1m, grace: 0s, wait-for: %s}
                """.formatted(target));
        try (Shell.Running measure = shell.start("measure --format json")) {
            Shell.eventually(
                    () -> !measure.soFar().out().isEmpty() || measure.exit().isDone());
            assertThat(measure.stop().each("status m.matched")).startsWith("pass 300");
        }
    }

    @Test
    void anInstalledCopyRunsAMiniClusterAndLeavesNoFile() throws Exception {
        sendFruit(1000);
        Shell.Ran ran = Bash.run(
                shell,
                Installed.dq(shell, "flink", "iceberg") + " " + transform("iceberg", target) + "--engine flink --once");
        assertThat(summary(ran)).isEqualTo(assertTargetIsTheEmbeddedOutput("iceberg"));
        assertThat(shell.folder.resolve("tmp")).isEmptyDirectory();
    }
}
