package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReportTest extends InShell {
    @Test
    void showsTheVerdictTheChangedValuesAndTheColumns() throws IOException {
        shell.file("a.csv", "id,n,name\n1,5,Ann\n2,5,Bo\n3,7,Cy\n")
                .file("b.csv", "id,n,name\n1,5,Ann\n2,5,Bob\n")
                .file("dq.yaml", """
                        sources: {a: a.csv, b: b.csv}
                        measures:
                          - {type: sql, source: a, query: "select n, count(*) as c from a group by n order by n"}
                          - {type: accuracy, source: a, target: b, key: [id], by: [n]}
                        """);
        assertThat(shell.dq("measure --report out/r.html").exit()).isEqualTo(1);
        String page = shell.read("out/r.html");
        assertThat(page)
                .contains("<del>Bo</del> → <ins>Bob</ins>", "<span title=\"5\">5</span><span>2</span>")
                .doesNotContain("<script");
        assertThat(Html.text(page))
                .containsSubsequence(
                        "fail dq 1 failed, 1 passed",
                        "a 3 rows b 2 rows",
                        "fail accuracy 33.3% matched",
                        "pass sql",
                        "matchedFraction 0.333333 changedColumns.name 1 Causes",
                        "Groups",
                        "fail n=5 2",
                        "2 bad records",
                        "id=3 missing · row 3",
                        "rows n c 5 2 7 1",
                        "Columns");
    }

    @Test
    void dataStaysText() throws IOException {
        shell.file("s.jsonl", "{\"id\":null,\"<b x='\":\"<script>go()</script>\\u001b\\u202e{{job}}\"}\n<img src=x>\n");
        shell.dq("measure s.jsonl --report r.html --check '{name: \"<i>\\\"\", type: completeness}'");
        String page = shell.read("r.html");
        assertThat(page).doesNotContain("<script", "<b x", "<img", "<i>\"", "\u001b", "\u202e");
        assertThat(Html.text(page)).contains("<script>go()</script>\\u001b\\u202e{{job}}", "<img src=x>", "<b x='");
    }

    @Test
    void drawsTrendsWithTheirThresholds() throws IOException {
        shell.file("dq.yaml", """
                sources: {s: s.csv}
                measures: [{type: duplication, warn: total changes > 50%, fail: bad > 30%}]
                history: h.db
                """);
        shell.file("s.csv", "id\n1\n2\n3\n3\n").dq("measure --at 2026-01-01");
        shell.dq("measure --at 2026-01-03");
        shell.file("s.csv", "id\n1\n1\n").dq("measure --at 2026-01-02 --report r.html");
        String paths = "unit times values statuses limits.0.values limits.1.values";
        assertThat(Html.charts(shell.read("r.html")).stream()
                        .map(chart -> Shell.pick(chart, paths).replace(".0", "")))
                .containsExactly(
                        "number [1.7672256E9,1.767312E9] [4,2] [\"pass\",\"pass\"] [null,2] [null,6]",
                        "percent [1.7672256E9,1.767312E9] [25,50] [\"pass\",\"fail\"] [30,30] -",
                        "number [1.7672256E9,1.767312E9] [4,2] [\"pass\",\"pass\"] - -");
    }

    @Test
    void aRunThatCannotFinishLeavesNoPass() throws IOException {
        shell.file("s.csv", "id\n1\n").file("taken", "");
        shell.file("dq.yaml", "{sources: {s: s.csv}, measures: [{type: completeness}], sinks: [taken/below/]}");
        assertThat(shell.dq("measure --report r.html").exit()).isEqualTo(3);
        assertThat(Html.text(shell.read("r.html"))).contains("1 in error, 1 passed", "taken/below");

        assertThat(shell.dq("measure --report r.html --source s=gone.csv").exit())
                .isEqualTo(3);
        assertThat(Html.text(shell.read("r.html")))
                .contains("error dq", "gone.csv: no such file")
                .doesNotContain("pass");
    }

    @Test
    void refusesANameThatCouldBeData() throws IOException {
        Shell.Ran ran = shell.file("s.csv", "id\n1\n").dq("measure s.csv --check '{type: profiling}' --report s.csv");
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("must end in .html");
        assertThat(shell.read("s.csv")).isEqualTo("id\n1\n");
    }
}
