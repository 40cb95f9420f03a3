package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.connector.jdbc.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectTest extends InShell {
    @BeforeEach
    void writeAProject() throws IOException {
        Files.createDirectories(shell.folder.resolve("rules"));
        shell.file("a.csv", "id\n1\n1\n")
                .file(
                        "rules/common.yaml",
                        "measures: [{name: keys, type: duplication, source: '*', owner: platform, tags: [core], description: Ids differ}]")
                .file(
                        "rules/a.yaml",
                        "{include: common.yaml, owner: sales, sources: {s: ../a.csv}, measures: [{type: volume}], history: h.db}")
                .file(
                        "rules/b.yaml",
                        "{sources: {s: ../a.csv, gone: gone.csv}, measures: [{type: volume, source: '*', tags: [size]}]}")
                .file("rules/c.yaml", "{sources: {s: ../a.csv}, measures: [{type: volum}]}")
                .file("rules/d.yaml", "{sources: {s: ../a.csv}, measures: [{type: completeness}]}");
    }

    @Test
    void aBrokenJobHidesNoOtherInAnyOutput() throws IOException {
        Shell.Ran json = shell.dq("measure --config rules --format json --report r.html --bad-records bad");

        assertThat(json.exit()).isEqualTo(3);
        assertThat(json.each("job status")).containsExactly("a fail", "b error", "c error", "d pass");
        assertThat(json.err()).containsSubsequence("b: Cannot read", "c: ", "c.yaml:1: unknown measure type");
        assertThat(shell.read("bad/a/keys.s.jsonl").lines()).hasSize(1);
        assertThat(Html.text(shell.read("r.html")))
                .containsSubsequence(
                        "4 jobs: 2 in error, 1 failed, 1 passed", "Ids differ · owner platform · tag core");
        assertThat(shell.dq("measure --config rules").out())
                .containsSubsequence(
                        "a  s 2 rows\nowner sales",
                        "FAIL  keys.s",
                        "  Ids differ · owner platform",
                        "\nd  s 2 rows",
                        "4 jobs: 2 errors, 1 failed, 3 passed in");
        assertThat(shell.dq("measure --config rules --format junit").out())
                .containsOnlyOnce("<testsuites")
                .containsSubsequence(
                        "name=\"owner\" value=\"platform\"",
                        "<testsuite name=\"c\" tests=\"1\" failures=\"0\" errors=\"1\"");
        assertThat(shell.dq("validate --config rules").out()).contains("(a) is valid", "(d) is valid");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
-c rules/d.yaml -c rules/a.yaml                     | 1 | a keys.s volume, d completeness -
-c rules/d.yaml -c rules/c.yaml --parallel 1        | 2 | c run -, d completeness -
-c rules --select d                                 | 0 | d completeness -
-c rules --select tag:core                          | 2 | a keys.s -, c run -
-c rules/a.yaml -c rules/b.yaml --select volume.s --select keys | 1 | a keys.s -, b volume.s -
-c rules/a.yaml --select owner:sales                | 0 | a volume -
-c rules/b.yaml --select source:s                   | 0 | b volume.s -
-c rules/b.yaml -c rules/d.yaml --source gone=a.csv | 0 | b volume.s volume.gone, d completeness -
-c rules/a.yaml -c rules/d.yaml --failures          | 1 | a keys.s -, d - -
""")
    void runsWhatIsChosen(String flags, int exit, String results) {
        Shell.Ran ran = shell.dq("measure --format json " + flags);

        assertThat(String.join(", ", ran.each("job measures.0.name measures.1.name")))
                .as(ran.err())
                .isEqualTo(results);
        assertThat(ran.exit()).isEqualTo(exit);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
-c rules/a.yaml --select tag:core --select tag:x | tag:x matches nothing; use one of tag:core
-c rules --source x=a.csv                        | no job has a source "x"
-c rules/a.yaml -c same.yaml                     | are both the job "a"
-c stream.yaml --once --select volume            | cannot leave out measures of the stream
-c stream.yaml -c rules/d.yaml                   | with a stream it needs --once
""")
    void refusesWhatWouldMislead(String flags, String message) throws IOException {
        shell.file("same.yaml", "{name: a, sources: {s: a.csv}, measures: [{type: volume}]}")
                .file(
                        "stream.yaml",
                        "{sources: {s: 'kafka:s'}, measures: [{type: volume}, {type: duplication}], stream: {window: 1m}}");

        Shell.Ran ran = shell.dq("measure " + flags);

        assertThat(ran.err()).contains(message);
        assertThat(ran.exit()).isEqualTo(2);
    }

    @Test
    void failuresHidesPassesButCountsThem() {
        assertThat(shell.dq("measure -c rules/a.yaml -c rules/d.yaml --failures")
                        .out())
                .contains("FAIL  keys.s", "1 failed, 2 passed")
                .doesNotContain("volume", "completeness");
    }

    @Test
    void someOfAJobsMeasuresDoNotReplaceItsSlice() throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {s: a.csv}, measures: [{type: duplication}, {type: volume}], history: h.db, schedule: {cron: '@daily', slice: {length: 1d}}}");
        shell.dq("measure --at 2026-01-02");

        assertThat(shell.dq("measure --at 2026-01-02 --select volume").exit()).isZero();
        assertThat(shell.dq("history --format json").each("status")).containsExactly("fail");
    }

    @Test
    void jobsShareOneMemoryLimit() {
        assertThat(ProjectRun.Share.of(4, OptionalLong.of(600L << 20)))
                .isEqualTo(new ProjectRun.Share(2, OptionalLong.of(300L << 20)));
        assertThat(ProjectRun.Share.of(4, OptionalLong.of(64L << 20)))
                .isEqualTo(new ProjectRun.Share(1, OptionalLong.of(64L << 20)));
    }

    @Test
    void markdownFitsAGitHubCommentAndKeepsDataInCodeSpans() throws IOException {
        shell.file("a.csv", "v\n" + "`@all` <img src=x>|[a](b) 语言语言语言语言语言语言\n".repeat(9))
                .file(
                        "dq.yaml",
                        IntStream.range(0, 600)
                                .mapToObj(i -> "{name: 'm|%s', type: schema, columns: {v: int}}".formatted(i))
                                .collect(joining(",", "{sources: {s: a.csv}, measures: [", "]}")));

        String comment = shell.dq("measure --format markdown").out();

        assertThat(comment.getBytes(UTF_8).length).isBetween(40_000, 65_536);
        assertThat(comment)
                .startsWith("### dq: 600 failed")
                .contains("`m\\|0`", "<img src=x>", "more, which do not fit");
        assertThat(comment.replaceAll("`[^`\n]*`", "")).doesNotContain("@", "<", "[", "`");
    }

    @Test
    void theDashboardFiltersByOwnerAndTag() throws Exception {
        shell.dq("measure -c rules/a.yaml");
        try (Served served = new Served(shell, "rules/a.yaml rules/d.yaml")) {
            assertThat(served.api("jobs?owner=platform", "jobs.0.name jobs.0.owner jobs.0.status jobs.1"))
                    .isEqualTo("a sales fail -");
            assertThat(served.api("jobs?owner=sales", "jobs.0.status")).isEqualTo("pass");
            assertThat(served.api("jobs?tag=none", "jobs")).isEqualTo("[]");
            assertThat(served.get("?tag=core"))
                    .contains("owner&#x3D;platform&amp;tag&#x3D;core")
                    .doesNotContain("jobs/d");
            assertThat(served.get("metrics"))
                    .contains(
                            "dq_measure_info{dq_job=\"a\",measure=\"keys.s\",source=\"s\",owner=\"platform\",tags=\"core\"} 1");
        }
    }

    @Test
    void theExampleHoldsThirtyTablesToThreeConventions() throws Exception {
        String address = "jdbc:sqlite:" + shell.folder.resolve("shop.db");
        Database database = new Database(address).execute("create table flyway_history (v int)");
        for (int i = 10; i < 40; i++) {
            database.execute("create table t%s as select 1 id, '2026-01-02' created_at, '2026-01-0%s' updated_at"
                    .formatted(i, i == 17 ? 1 : 2));
        }
        shell.environment.put("DATABASE", address);
        Path example = Bash.CHECKOUT.resolve("examples/many-tables/conventions.yaml");

        Shell.Ran ran = shell.dq("measure --failures --config " + example);

        assertThat(Files.readAllLines(example)).hasSizeLessThan(15);
        assertThat(ran.out())
                .startsWith("conventions.t17 ")
                .contains("FAIL  in-order", "30 jobs: 1 failed, 89 passed")
                .hasLineCount(10);
    }

    @Test
    void initWritesAContractThatPassesOnItsDataAndConvertsToTheSameJob() throws IOException {
        shell.file(
                "o.jsonl",
                IntStream.range(0, 40)
                        .mapToObj(i ->
                                "{\"id\":%s,\"country\":\"%s\",\"day\":\"31.01.2026\",\"buyer\":{\"age\":%s},\"items\":[{\"qty\":1.5}]}\n"
                                        .formatted(i, i % 2 == 0 ? "NO" : "SE", i))
                        .collect(joining()));
        shell.file("o.odcs.yaml", shell.dq("init o.jsonl --odcs").out());
        shell.file("dq.yaml", shell.dq("convert --config o.odcs.yaml").out());

        assertThat(shell.read("o.odcs.yaml"))
                .contains("primaryKey: true", "[\"NO\", SE]", "format: dd.MM.yyyy", "logicalType: array");
        assertThat(shell.dq("measure --config o.odcs.yaml --format json").each("status warnings"))
                .containsExactly("pass -");
        shell.file(
                "o.jsonl",
                shell.read("o.jsonl")
                        + "{\"id\":1,\"country\":\"DK\",\"day\":\"31.01.2026\",\"buyer\":{\"age\":1},\"items\":[{\"qty\":\"x\"}]}\n");
        for (String file : List.of("o.odcs.yaml", "dq.yaml")) {
            assertThat(shell.dq("measure --format json --config " + file)
                            .each("m.bad measures.1.status measures.2.status"))
                    .containsExactly("1 fail fail");
        }
    }

    /** The guide's table is run here, since {@link GuidesIT} runs only its commands. */
    @Test
    void eachCheckInTheGuideForNewcomersPassesOnGoodRowsAndFailsOnBadOnes() throws IOException {
        String guide = Files.readString(Bash.CHECKOUT.resolve("docs/guides/from-dbt-soda-gx.md"));
        for (MatchResult file : Pattern.compile("(?s)as\\s+`(\\w+\\.csv)`:\n\n```csv\n(.*?)```")
                .matcher(guide)
                .results()
                .toList()) {
            shell.file(file.group(1), file.group(2));
        }
        List<String> rows =
                guide.lines().filter(line -> line.startsWith("| ")).skip(2).toList();

        assertThat(rows).hasSizeGreaterThan(15).allSatisfy(row -> {
            shell.file(
                    "dq.yaml",
                    "sources: {orders: orders.csv, customers: customers.csv, copy: orders.csv}\nmeasures:\n  - {source: orders, "
                            + row.replaceFirst(".*\\| `\\{(.*)` \\|", "$1"));
            assertThat(shell.dq("measure --at 2026-02-01 --format json").each("status warnings"))
                    .as(row)
                    .containsExactly("pass -");
            assertThat(shell.dq("measure --at 2026-02-01 --format json --source orders=broken.csv")
                            .each("status"))
                    .as(row)
                    .containsExactly("fail");
        });
    }

    @Test
    void aRunOfSomeMeasuresDoesNotTurnAFailingJobGreen() throws Exception {
        shell.file("s.csv", "a,b\n1,\n")
                .file(
                        "dq.yaml",
                        "{name: j, history: h.db, sources: {s: s.csv}, measures: [{type: completeness}, {type: volume}]}");
        shell.dq("measure");
        assertThat(shell.dq("measure --select volume --format json").each("status partial"))
                .containsExactly("pass true");
        try (Served served = new Served(shell, "")) {
            assertThat(served.api("jobs/j", "status")).isEqualTo("fail");
        }
    }
}
