package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Griffin's files as a whole: the examples, the sinks, {@code dq convert}, and what is refused. */
class GriffinJobTest extends InShell {
    private static final String ACCURACY = "evaluate.rule: {rules: [{dq.type: accuracy, rule: s.id = t.id}]}";

    private GriffinFiles griffin;

    @BeforeEach
    void open() {
        griffin = new GriffinFiles(shell);
    }

    private void accuracy(String source) throws IOException {
        griffin.job(griffin.csv("s", "id int", source) + ", " + griffin.csv("t", "id int", "1"), ACCURACY);
    }

    private void replace(String file, String text, String other) throws IOException {
        assertThat(shell.read(file)).contains(text);
        shell.file(file, shell.read(file).replace(text, other));
    }

    private String[] written() {
        return shell.folder.resolve("out/j/7").toFile().list();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            accuracy  | crates_shipped | {"total":8,"miss":2,"matched":6,"matchedFraction":0.75}
            profiling | crates_profile | {"crates":8,"kilos_sum":110,"kilos_max":20,"commonest":[{"fruit":"Apple","crates":3},{"fruit":"Cherry","crates":2}]}
            """)
    void theBatchExamplesRun(String example, String job, String value) throws IOException {
        griffin.copyExamples();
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
        griffin.copyExamples();
        String files = " --config " + example + ".json --env env.json";
        String run = "measure --format json --at 2026-01-31T08:00:00Z";
        Shell.Ran converted = shell.dq("convert" + files);
        assertThat(converted.exit()).as(converted.err()).isZero();
        assertThat(shell.file("dq.yaml", converted.out()).dq(run).out())
                .contains("\"metrics\"")
                .isEqualTo(shell.dq(run + files).out());
    }

    @Test
    void convertKeepsAwkwardTextAsItIs() throws IOException {
        String query = "SELECT '$${HOME} # \\\\ \\\" é: \\t' AS `a: b`,\\n count(*) AS n FROM s";
        griffin.job(
                griffin.csv("s", "id int", "1"),
                "evaluate.rule: {rules: [{dsl.type: spark-sql, out: [{type: metric}], rule: \"" + query + "\"}]}");
        String run = "measure --format json --at 2026-01-31T08:00:00Z";
        assertThat(shell.file("own.yaml", shell.dq("convert").out())
                        .dq(run + " -c own.yaml")
                        .out())
                .contains("${HOME} #")
                .isEqualTo(shell.dq(run).out());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {type: AVRO, config: {file.path: in/, file.name: a.avro}}                    | from: in/a.avro
            {type: HIVE, config: {table.name: t, where: 'd = 1, d IN (2, 3)'}}           | from: "hive://localhost:9083/default.t"/where: "(d = 1) OR (d IN (2, 3))"
            {type: jdbc, config: {url: 'jdbc:sqlite:a.db', database: main, tablename: t}} | from: "jdbc:sqlite:a.db"/table: main.t
            {type: cassandra, config: {host: localhost, database: k, table.name: t}}     | from: "cassandra://localhost:9042/k.t"
            {type: elasticsearch, config: {paths: [i], options: {es.port: 9201}}}        | from: "elasticsearch+http://localhost:9201/i"
            """)
    void connectorsBecomeAddresses(String connector, String lines) throws IOException {
        griffin.job(
                "{name: s, connector: " + connector + "}", "measures: [{name: m, type: profiling, data.source: s}]");
        assertThat(shell.dq("convert").out()).contains(lines.split("/(?=\\w+: )", -1));
    }

    @Test
    void theServicesKeysAreAcceptedAndOtherIdleOnesNamed() throws IOException {
        shell.file("s.csv", "id\n1\n")
                .file(
                        "env.json",
                        "{\"sinks\": [{\"type\": \"HDFS\", \"config\": {\"path\": \"out\", \"max.line.per.file\": 5}}]}")
                .file("dq.json", """
                {"measure.type": "griffin", "id": 3, "name": "j", "owner": "ops", "deleted": false, "timestamp": 7,
                 "dq.type": "PROFILING", "process.type": "BATCH", "sinks": ["ELASTICSEARCH", "HDFS"], "description": null,
                 "data.sources": [{"id": 4, "name": "s", "baseline": false, "connector": {"id": 5, "name": "s17", "type": "FILE",
                   "version": "1", "predicates": [], "data.unit": "1day", "data.time.zone": "",
                   "config": {"format": "CSV", "paths": ["s.csv"], "options": {"header": true}}}}],
                 "evaluate.rule": {"id": 6, "rules": [{"id": 7, "dq.type": "PROFILING", "rule": "count(s.id) AS `id_count`"}]},
                 "measure.type": "griffin"}""");
        Shell.Ran ran = shell.dq("measure --config dq.json --env env.json");
        assertThat(Shell.pick(shell.read("out/j/7/_METRICS"), "value.id_count")).isEqualTo("1");
        assertThat(ran.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("dq.json:2", "no sink \"ELASTICSEARCH\""),
                        line -> assertThat(line).contains("env.json:1", "did you mean \"max.lines.per.file\"?"));
    }

    @Test
    void recordsAreCappedAndSplitAndARerunLeavesNoOldOnes() throws IOException {
        accuracy("1/2/3/4/5/6/7/8");
        replace("env.yaml", "path: out", "path: out, max.persist.lines: 5, max.lines.per.file: 2");
        griffin.run();
        assertThat(written())
                .containsExactlyInAnyOrder(
                        "_START", "_METRICS", "_FINISH", "__missRecords", "__missRecords.1", "__missRecords.2");
        assertThat(griffin.records("__missRecords.2")).containsExactly("{'id':6,'__tmst':7}");
        assertThat(Shell.pick(shell.read("out/j/7/_METRICS"), "value.miss")).isEqualTo("7");
        accuracy("1");
        griffin.run();
        assertThat(written()).containsExactlyInAnyOrder("_START", "_METRICS", "_FINISH");
    }

    @Test
    void aMalformedRecordWarnsAndIsKept() throws IOException {
        shell.file("s.txt", "{\"id\":1}\nnot JSON\n");
        accuracy("");
        replace(
                "dq.yaml",
                griffin.csv("s", "id int", ""),
                "{name: s, connector: {type: file, config: {format: text, paths: [s.txt]}, pre.proc: [{dsl.type: df-ops, rule: from_json}]}}");
        griffin.run();
        assertThat(shell.read("out/j/7/s.malformed.jsonl")).contains("not JSON");
        assertThat(shell.dq(GriffinFiles.RUN + " --fail-on warn").exit()).isOne();
    }

    @Test
    void theConsoleSinkStaysOutOfJsonOutput() throws IOException {
        accuracy("1/2");
        Shell.Ran ran =
                shell.file("env.yaml", "sinks: [{name: disk, type: log}]").dq(GriffinFiles.RUN + " --format json");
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
                griffin.run();
            }
            server.call("POST", "griffin/_refresh", "");
            assertThat(Shell.pick(
                            server.call("POST", "griffin/_search", "{}"),
                            "hits.total.value hits.hits.0._source.tmst hits.hits.0._source.value.miss"))
                    .isEqualTo("1 7 1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            dq.yaml  | s.id = t.id       | s.id = = t.id                      | dq.yaml:5: the rule has "="
            dq.yaml  | s.id = t.id       | s.id = t.ids                       | ids
            dq.yaml  | s.id = t.id       | s.id = u.id                        | names no column as t.COLUMN
            dq.yaml  | s.id = t.id       | s.id = frobnicate(t.id)            | frobnicate
            dq.yaml  | dq.type: accuracy | dq.type: acuracy                   | did you mean "accuracy"?
            dq.yaml  | dq.type: accuracy | dsl.type: df-ops                   | only from_json
            dq.yaml  | type: file        | type: text-dir                     | "text-dir" is not supported
            dq.yaml  | nullValue         | comment                            | "comment" is not supported
            dq.yaml  | type: 'int'       | type: 'array<int>'                 | "array<int>" is not supported
            dq.yaml  | [disk]            | [disc]                             | no sink "disc"
            dq.yaml  | timestamp: 7      | timestamp: noon                    | milliseconds
            dq.yaml  | timestamp: 7      | process.type: streaming            | process.interval
            env.yaml | type: hdfs        | type: mongo                        | env.yaml:1: the sink type "mongo" is not supported
            env.yaml | path: out         | path: out, max.persist.lines: many | whole number
            env.yaml | sinks:            | `spark: {config: {spark.sql.ansi.enabled: true}}/sinks:` | spark.sql.ansi.enabled
            """)
    void aMistakeOrAnUnsupportedThingIsNamedAndNothingIsWritten(String file, String text, String other, String message)
            throws IOException {
        accuracy("1");
        replace(file, text, other.replace('/', '\n'));
        Shell.Ran ran = shell.dq(GriffinFiles.RUN);
        assertThat(ran.exit()).as(ran.err()).isEqualTo(2);
        assertThat(ran.err()).contains(message);
        assertThat(shell.folder.resolve("out")).doesNotExist();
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
        replace("dq.yaml", "rules: [", "rules: [{dsl.type: spark-sql, rule: SELECT nope FROM s},");
        Shell.Ran ran = shell.dq(GriffinFiles.RUN);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("nope");
        assertThat(ran.out()).contains("% matched");
    }
}
