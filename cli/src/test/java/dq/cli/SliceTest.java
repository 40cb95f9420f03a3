package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.io.Address;
import dq.io.FolderStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class SliceTest extends InShell {
    private static final String RULES = """
            name: drop
            sources:
              s: {from: "${slice.start|yyyyMMdd}.csv", where: "at >= '${slice.start}' and at < '${slice.end}'"}
            measures:
              - type: sql
                query: >-
                  select count(*) as n, '${slice.end-1h|HH:mm|+08:00} ${slice.start|epoch-seconds} $${slice.end}' as text from s
            schedule:
              cron: 0 6 * * *
              zone: Europe/Berlin
              slice: {begin: -1d, length: 1d}
              wait-for-files: ["${slice.start|yyyyMMdd}.done"]
            """;

    @Test
    void atPicksTheSliceOfADayWithTwentyThreeHours() throws IOException {
        shell.file("dq.yaml", RULES)
                .file(
                        "20260329.csv",
                        "at\n2026-03-28T22:59:59Z\n2026-03-28T23:00:00Z\n2026-03-29T21:59:59Z\n2026-03-29T22:00:00Z\n");
        Shell.Ran early = shell.dq("measure --at 2026-03-30T06:00:00+02:00");
        assertThat(early.exit()).isEqualTo(3);
        assertThat(early.err()).contains("20260329.done is not there", "dq measure --at 2026-03-30T04:00:00Z");
        shell.file("20260329.done", "");
        assertThat(shell.dq("measure --format json --at 2026-03-30T06:00:00+02:00")
                        .each("id m.n m.text"))
                .containsExactly("drop-1774738800000 2 05:00 1774738800 ${slice.end}");
        assertThat(shell.dq("validate").out())
                .containsPattern("fires next at \\S+ 06:00:00 Europe/Berlin, for \\S+ 00:00:00 to");
    }

    @Test
    void aRunWaitsForItsFilesAndThenForTheRunBeforeIt() throws Exception {
        shell.file(
                "dq.yaml",
                "{name: j, sources: {s: '-'}, measures: [{type: completeness}], schedule: {cron: '@daily', wait-for-files: done}}");
        try (FolderStore store = FolderStore.open(new Address.File(shell.folder.resolve(".dq/j")))) {
            FolderStore.Lock held = store.tryLock().orElseThrow();
            Shell.Running run = shell.start(new ByteArrayInputStream("{\"a\":1}".getBytes(UTF_8)), "measure");
            Shell.eventually(() -> run.soFar().err().contains("done, until"));
            shell.file("done", "");
            Shell.eventually(() -> run.soFar().err().contains("waiting for another run of this job"));
            assertThat(run.soFar().out()).isEmpty();
            held.close();
            assertThat(run.await().out()).contains("1 passed");
        }
    }

    @Test
    void explainsVariablesThatCannotBeFilled() throws IOException {
        shell.file(
                "dq.yaml",
                RULES.replace("yyyyMMdd}.csv", "YYYYMMdd}.csv").replace("${slice.end}'\"", "${slice.stop}'\""));
        assertThat(shell.dq("validate").err())
                .contains("dq.yaml:3: ${slice.start|YYYYMMdd}: Y is the year of the week", "${slice.stop}: write");
        shell.file("dq.yaml", RULES.substring(0, RULES.indexOf("schedule")));
        assertThat(shell.dq("validate").err()).contains("the job has no slice");
    }
}
