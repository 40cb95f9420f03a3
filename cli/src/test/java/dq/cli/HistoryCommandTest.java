package dq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.connector.jdbc.Database;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What {@code dq history} lists, and how a trend is printed. */
class HistoryCommandTest extends InShell {

    private Shell.Ran run(int day, String colors, String flags) throws IOException {
        shell.file(
                "s.csv",
                "color\n" + colors.chars().mapToObj(Character::toString).collect(joining("\n", "", "\n")));
        return shell.dq("measure --at 2026-01-%02d %s".formatted(day, flags));
    }

    @Test
    void trendsArePrintedAndResultsListed() throws IOException {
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
    void listingNeedsNoSecretsAndBadRecordsCanStayOut() throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {s: '${IN}'}, measures: [{type: duplication}], history: {to: h.db, bad-records: 0}}");
        shell.file("s.csv", "name\nprivate\nprivate\n");
        assertThat(shell.dq("measure --var IN=s.csv").out()).contains("private");
        assertThat(shell.dq("history").out()).contains("FAIL");
        assertThat(Files.readString(shell.folder.resolve("h.db"), ISO_8859_1)).doesNotContain("private");
    }

    @Test
    void resultsAreListedAsTheyWerePrintedTheOldestFirst() throws IOException {
        shell.file(
                "dq.yaml",
                "{name: \"o'r;ders 🍎\", sources: {s: s.csv}, measures: [{type: completeness}], history: h.db}");
        assertThat(shell.dq("history").err()).contains("has no results of o'r;ders 🍎 yet");
        String third = run(3, "r", "--format json").out();
        String first = run(1, "rg", "--format json").out();
        String second = run(2, "rgb", "--format json").out();
        assertThat(shell.dq("history --format json").out()).contains("\"pass\"").isEqualTo(first + second + third);
        assertThat(shell.dq("history --last 2 --format json").out()).isEqualTo(second + third);
    }

    @Test
    @Tag("servers")
    void anAddressMayBeADatabaseWhosePasswordIsNotShown() throws Exception {
        Database database = Database.postgres();
        assertThat(shell.dq("history --name j " + database.address()).err())
                .contains("has no results of j yet")
                .doesNotContain(Database.PASSWORD);
        Shell.Ran ran = shell.dq("history " + database.url() + "?user=nobody&password=wrong-word");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("Cannot read the history").doesNotContain("wrong-word");
    }
}
