package dq.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.Outcome;
import dq.RunException;
import dq.UsageException;
import dq.io.Address;
import dq.result.BadRecordExcerpt;
import dq.result.Result;
import dq.result.Status;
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
    private String rules;

    @Override
    String address() {
        return "new folder/h?.db";
    }

    private Outcome run(int day) {
        return Outcome.of(work, rules, Instant.parse("2026-01-%02dT00:00:00Z".formatted(day)));
    }

    private Outcome run(int day, String colors) {
        work.file(
                "s.csv",
                "color\n" + colors.chars().mapToObj(Character::toString).collect(joining("\n", "", "\n")));
        return run(day);
    }

    @Test
    void trendsJudgeSourcesMeasuresGroupsAndQueries() {
        rules = """
                sources: {s: {from: s.csv, warn: rows changes > 10%}}
                measures:
                  - {type: completeness, by: [color], fail: total changes > 50%}
                  - {type: sql, query: select count(distinct color) as n from s, warn: n changes > 0}
                history: h.db
                """;
        assertThat(run(1, "rrrggb").finished().status()).isEqualTo(Status.PASS);
        Outcome second = run(2, "rrrrrgg");
        assertThat(second.finished().status()).isEqualTo(Status.FAIL);
        assertThat(second.pick("sources.s.reasons")).contains("rows rose 16.7% from 6 to 7, a change above 10%");
        assertThat(second.pick("measures.0.reasons"))
                .contains("for color=r, total rose 66.7% from 3 to 5", "for color=b, total fell 100% from 1 to 0")
                .doesNotContain("color=g");
        assertThat(second.pick("measures.1.reasons")).contains("n fell from 3 to 2");
        // It is set against the first day again, and not against itself.
        assertThat(run(2, "rrrrrgg").finished().status()).isEqualTo(Status.FAIL);
        assertThat(each(config("h.db").open(), "dq", "time status"))
                .containsExactly("2026-01-01T00:00:00Z pass", "2026-01-02T00:00:00Z fail");
    }

    @Test
    void anAnomalyHoldsOffAndLooksPastRunsThatDidNotFinish() throws IOException {
        rules = "{sources: {s: s.csv}, measures: [{type: completeness, fail: total is anomalous}], history: h.db}";
        for (int day = 1; day <= 8; day++) {
            Outcome outcome = run(day, "r".repeat(day == 8 ? 5 : 100));
            assertThat(outcome.finished().status()).isEqualTo(Status.PASS);
            assertThat(outcome.pick("warnings")).contains("holds off until the history has 8");
        }
        Files.delete(work.folder().resolve("s.csv"));
        assertThat(run(9).failure()).containsInstanceOf(RunException.class);
        assertThat(run(8).failure()).containsInstanceOf(RunException.class);
        assertThat(run(10, "r".repeat(50)).pick("measures.0.reasons"))
                .contains("total is 50, which is anomalous; expected 95 to 105 from the last 8");
        assertThat(each(config("h.db").open(), "dq", "status")).endsWith("pass", "error", "fail");
    }

    @Test
    void aTrendThatCouldNeverHoldIsAMistake() {
        rules = "{sources: {s: s.csv}, measures: [{type: completeness, fail: total is anomalous}]}";
        assertThatThrownBy(() -> work.job(rules))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("dq.yaml:1: \"total is anomalous\" needs earlier results; add history");
        rules =
                "{sources: {s: s.csv}, measures: [{type: profiling, fail: columns.colour.nulls changes > 1}], history: h.db}";
        Outcome outcome = run(1, "r");
        assertThat(outcome.failed(UsageException.class)).contains("did you mean \"columns.color.nulls\"");
    }

    @Test
    void aBrokenHistoryLosesNoResultAndPassesNoTrend() throws IOException {
        rules = "{sources: {s: s.csv}, measures: [{type: completeness, fail: total changes > 1}], history: h.db}";
        work.file("h.db", "these are notes, and no database");
        Outcome outcome = run(1, "r");
        assertThat(outcome.pick("status measures.0.metrics.total")).isEqualTo("error 1");
        assertThat(outcome.failed(RunException.class)).contains("Cannot write the history", "not a database");
        assertThat(work.read("h.db")).startsWith("these are notes");
    }

    /** The file was written by dq 0.1.0, and must never be made again. */
    @Test
    void aHistoryOfVersionOneOpensAndALaterOneIsLeftAlone() throws Exception {
        Path file = work.folder().resolve("h.db");
        Files.copy(Path.of("src/test/resources/dq/history/history-1.db"), file);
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
        assertThat(config("h.db").open().accepted("fruit")).isEmpty();
        rules =
                "{name: fruit, sources: {s: s.csv}, measures: [{name: delivered, type: completeness, fail: total changes > 0}], history: h.db}";
        assertThat(run(9, "r").pick("measures.0.reasons")).contains("total fell from 2 to 1");
        assertThat(each(config("h.db").open(), "fruit", "status")).containsExactly("pass", "fail", "fail");
        config("h.db").open().accept("fruit", stored.epoch());
        assertThat(config("h.db").open().accepted("fruit")).containsExactly(stored.epoch());

        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO dq_schema VALUES (99)");
        }
        assertThat(run(10, "r").failed(RunException.class)).contains("is of version 99, and this dq knows only 2");
    }
}
