package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.griffin.GriffinFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Griffin's files on the command line: the examples, the flags, {@code dq convert}, and what is printed. */
class GriffinCommandsTest extends InShell {
    private static final String RUN = "measure --env env.yaml";
    private static final String ACCURACY = "evaluate.rule: {rules: [{dq.type: accuracy, rule: s.id = t.id}]}";

    private GriffinFiles griffin;

    @BeforeEach
    void open() {
        griffin = new GriffinFiles(shell.folder);
    }

    private void accuracy(String source) throws IOException {
        griffin.job(griffin.csv("s", "id int", source) + ", " + griffin.csv("t", "id int", "1"), ACCURACY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            accuracy  | crates_shipped | {"total":8,"miss":2,"matched":6,"matchedFraction":0.75}
            profiling | crates_profile | {"crates":8,"kilos_sum":110,"kilos_max":20,"commonest":[{"fruit":"Apple","crates":3},{"fruit":"Cherry","crates":2}]}
            """)
    void theBatchExamplesRun(String example, String job, String value) throws IOException {
        griffin.copyExamples(Bash.CHECKOUT);
        Shell.Ran ran = shell.dq("measure --config " + example + ".json --env env.json --at 1970-01-01T00:00:01Z");
        String document = "{\"name\":\"%s\",\"tmst\":1000,\"value\":%s,\"metadata\":{\"applicationId\":\"dq-1000\"}}\n"
                .formatted(job, value);
        assertThat(ran.exit()).as(ran.err()).isZero();
        assertThat(ran.err().lines()).singleElement().asString().contains("Spark and ZooKeeper", "not needed");
        assertThat(ran.out()).endsWith(job + " [1000] metrics:\n" + document);
        assertThat(shell.read("results/" + job + "/1000/_METRICS")).isEqualTo(document);
    }

    @ParameterizedTest
    @CsvSource({"accuracy", "profiling"})
    void aConvertedJobGivesTheSameResult(String example) throws IOException {
        griffin.copyExamples(Bash.CHECKOUT);
        String files = " --config " + example + ".json --env env.json";
        String run = "measure --format json --at 2026-01-31T08:00:00Z";
        Shell.Ran converted = shell.dq("convert" + files);
        assertThat(converted.exit()).as(converted.err()).isZero();
        assertThat(shell.file("dq.yaml", converted.out()).dq(run).out())
                .contains("\"metrics\"")
                .isEqualTo(shell.dq(run + files).out());
    }

    @Test
    void theConsoleSinkStaysOutOfJsonOutput() throws IOException {
        accuracy("1/2");
        Shell.Ran ran =
                shell.file("env.yaml", "sinks: [{name: disk, type: log}]").dq(RUN + " --format json");
        assertThat(ran.each("status m.bad")).containsExactly("pass 1");
        assertThat(ran.err()).contains("j [7] metrics:", "\"miss\":1");
    }

    @Test
    void elasticsearchHoldsARunOnceThoughItKnowsNoTypes(@TempDir Path home) throws Exception {
        try (OpenSearch server = new OpenSearch(home)) {
            for (String source : List.of("1", "1/2")) {
                accuracy(source);
                shell.file(
                        "env.yaml",
                        "sinks: [{name: disk, type: elasticsearch, config: {method: post, api: '" + server.url
                                + "/griffin/accuracy'}}]");
                Shell.Ran ran = shell.dq(RUN);
                assertThat(ran.exit()).as(ran.out() + ran.err()).isZero();
            }
            server.call("POST", "griffin/_refresh", "");
            assertThat(Shell.pick(
                            server.call("POST", "griffin/_search", "{}"),
                            "hits.total.value hits.hits.0._source.tmst hits.hits.0._source.value.miss"))
                    .isEqualTo("1 7 1");
        }
    }

    @Test
    void envAndConvertGoWithGriffinsJobsAlone() throws IOException {
        shell.file("dq.yaml", "{sources: {s: s.csv}, measures: [{type: profiling}]}");
        assertThat(shell.dq("measure --env env.yaml").err()).contains("--env goes with a Griffin job");
        assertThat(shell.dq("convert").err()).contains("is no Griffin job");
    }

    @Test
    void aRuleOnAMissingColumnDoesNotHideTheOthers() throws IOException {
        accuracy("1");
        shell.file(
                "dq.yaml",
                shell.read("dq.yaml").replace("rules: [", "rules: [{dsl.type: spark-sql, rule: SELECT nope FROM s},"));
        Shell.Ran ran = shell.dq(RUN);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("nope");
        assertThat(ran.out()).contains("% matched");
    }

    @Test
    void theServicesJobComesFromItsFlagAndWarningsGoToStandardError() throws IOException {
        accuracy("1");
        shell.file("job.json", "{\"job.name\": \"nightly\", \"cron.expression\": \"0 0 6 * * ?\"}");
        Shell.Ran ran = shell.dq("measure --job job.json --format json");
        assertThat(ran.each("job status")).as(ran.err()).containsExactly("nightly pass");
        assertThat(ran.err()).contains("without --env the job's sinks are unknown");
        assertThat(shell.dq("convert --job job.json").out()).contains("cron: \"0 0 6 * * ?\"");
    }

    @Test
    void anIndexIsSelectedFromAndFiltered(@TempDir Path home) throws Exception {
        try (OpenSearch server = new OpenSearch(home)) {
            for (int age : new int[] {9, 30, 40}) {
                server.call("POST", "people/_doc?refresh=true", "{\"who\":{\"age\":" + age + "}}");
            }
            String source = """
                    {name: s, connector: {type: elasticsearch, config: {paths: [people], options: {es.nodes: '%s'},
                     selectionExprs: [who.age AS age], filterExprs: [age > 18]}}}""".formatted(server.url);

            assertThat(griffin.value(source, "{dq.type: profiling, rule: 'sum(age) AS years'}"))
                    .isEqualTo("{'years':70}");
        }
    }
}
