package dq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.history.HistoryConfig;
import dq.io.Address;
import dq.result.BadRecordExcerpt;
import dq.result.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest extends HistoryContract {
    @Override
    String address() {
        return "new folder/h?.db";
    }

    private Shell.Ran run(int day, String colors, String flags) throws IOException {
        shell.file(
                "s.csv",
                "color\n" + colors.chars().mapToObj(Character::toString).collect(joining("\n", "", "\n")));
        return shell.dq("measure --at 2026-01-%02d %s".formatted(day, flags));
    }

    @Test
    void trendsJudgeSourcesMeasuresGroupsAndQueries() throws IOException {
        shell.file("dq.yaml", """
                sources: {s: {from: s.csv, warn: rows changes > 10%}}
                measures:
                  - {type: completeness, by: [color], fail: total changes > 50%}
                  - {type: sql, query: select count(distinct color) as n from s, warn: n changes > 0}
                history: h.db
                """);
        assertThat(run(1, "rrrggb", "").exit()).isZero();
        Shell.Ran second = run(2, "rrrrrgg", "");
        assertThat(second.exit()).isEqualTo(1);
        assertThat(second.out())
                .contains("source s: rows rose 16.7% from 6 to 7, a change above 10%")
                .contains(
                        "for color=r, total rose 66.7% from 3 to 5",
                        "for color=b, total fell 100% from 1 to 0", "sql: n fell from 3 to 2")
                .doesNotContain("color=g");
        // It is set against the first day again, and not against itself.
        assertThat(run(2, "rrrrrgg", "").exit()).isEqualTo(1);
        assertThat(shell.dq("history").out()).isEqualTo("""
                dq  2 results · times in UTC

                s             rows   ▇█  7  (6 to 7)
                completeness  total  ▇█  7  (6 to 7)
                completeness  bad    ▁▁  0
                sql           n      █▆  2  (2 to 3)

                pass  2026-01-01 00:00:00  6 rows
                FAIL  2026-01-02 00:00:00  7 rows  completeness: for color=r, total rose 66.7% from 3 to 5, a change above 50%; expected 2 to 4 (and 2 more)
                """);
        assertThat(shell.dq("history h.db --last 1 --format json").each("time"))
                .containsExactly("2026-01-02T00:00:00Z");
        assertThat(shell.dq("history --metric totl").err()).contains("did you mean \"total\"");
    }

    @Test
    void anAnomalyHoldsOffAndLooksPastRunsThatDidNotFinish() throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {s: s.csv}, measures: [{type: completeness, fail: total is anomalous}], history: h.db}");
        for (int day = 1; day <= 8; day++) {
            Shell.Ran ran = run(day, "r".repeat(day == 8 ? 5 : 100), "");
            assertThat(ran.exit()).isZero();
            assertThat(ran.err()).contains("holds off until the history has 8");
        }
        Files.delete(shell.folder.resolve("s.csv"));
        assertThat(shell.dq("measure --at 2026-01-09").exit()).isEqualTo(3);
        assertThat(shell.dq("measure --at 2026-01-08").exit()).isEqualTo(3);
        assertThat(run(10, "r".repeat(50), "").out())
                .contains("total is 50, which is anomalous; expected 95 to 105 from the last 8");
        assertThat(shell.dq("history --last 3 --format json").each("status")).containsExactly("pass", "error", "fail");
    }

    @Test
    void aTrendThatCouldNeverHoldIsAMistake() throws IOException {
        shell.file("dq.yaml", "{sources: {s: s.csv}, measures: [{type: completeness, fail: total is anomalous}]}");
        assertThat(shell.dq("validate").err())
                .contains("dq.yaml:1: \"total is anomalous\" needs earlier results; add history");
        shell.file(
                "dq.yaml",
                "{sources: {s: s.csv}, measures: [{type: profiling, fail: columns.colour.nulls changes > 1}], history: h.db}");
        Shell.Ran ran = run(1, "r", "");
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("did you mean \"columns.color.nulls\"");
    }

    @Test
    void aBrokenHistoryLosesNoResultAndPassesNoTrend() throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {s: s.csv}, measures: [{type: completeness, fail: total changes > 1}], history: h.db}");
        shell.file("h.db", "these are notes, and no database");
        Shell.Ran ran = run(1, "r", "--format json");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.each("status m.total")).containsExactly("error 1");
        assertThat(ran.err()).contains("Cannot write the history", "not a database");
        assertThat(shell.read("h.db")).startsWith("these are notes");
    }

    @Test
    void listingNeedsNoSecretsAndBadRecordsCanStayOut() throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {s: '${IN}'}, measures: [{type: duplication}], history: {to: h.db, bad-records: 0}}");
        shell.file("s.csv", "name\nprivate\nprivate\n");
        assertThat(shell.dq("measure --var IN=s.csv").out()).contains("private");
        assertThat(shell.dq("history").out()).contains("FAIL");
        assertThat(Files.readString(shell.folder.resolve("h.db"), ISO_8859_1)).doesNotContain("private");
    }

    /** The file was written by dq 0.1.0, and must never be made again. */
    @Test
    void aHistoryOfVersionOneOpensAndALaterOneIsLeftAlone() throws Exception {
        Path file = shell.folder.resolve("h.db");
        Files.copy(Bash.CHECKOUT.resolve("cli/src/test/resources/history-1.db"), file);
        Result stored = HistoryConfig.at(new Address.File(file))
                .open()
                .find("fruit", Instant.parse("2026-01-02T00:00:00Z").toEpochMilli())
                .orElseThrow();
        BadRecordExcerpt changed = stored.measures().get(0).samples().excerpts().get(0);
        assertThat(List.of(
                        changed.position(),
                        changed.record().text("name").orElseThrow(),
                        changed.target().text("name").orElseThrow()))
                .containsExactly("row 2", "Banana", "Banana_7");
        shell.file(
                "dq.yaml",
                "{name: fruit, sources: {s: s.csv}, measures: [{name: delivered, type: completeness, fail: total changes > 0}], history: h.db}");
        assertThat(run(9, "r", "").out()).contains("total fell from 2 to 1");
        assertThat(shell.dq("history --format json").each("status")).containsExactly("pass", "fail", "fail");

        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO dq_schema VALUES (99)");
        }
        assertThat(run(10, "r", "").err()).contains("is of version 99, and this dq knows only 1");
    }
}
