package dq.griffin;

import static dq.Workspace.parse;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.Outcome;
import dq.UsageException;
import dq.Workspace;
import dq.result.Status;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Griffin's files as a whole: the rule file that they become, the folder sink, and what is refused. */
class GriffinJobTest extends InWorkspace {
    private static final String ACCURACY = "evaluate.rule: {rules: [{dq.type: accuracy, rule: s.id = t.id}]}";

    private final GriffinFiles griffin = new GriffinFiles(work.folder());

    private void accuracy(String source) throws IOException {
        griffin.job(griffin.csv("s", "id int", source) + ", " + griffin.csv("t", "id int", "1"), ACCURACY);
    }

    private void replace(String file, String text, String other) throws IOException {
        assertThat(work.read(file)).contains(text);
        work.file(file, work.read(file).replace(text, other));
    }

    private String[] written() {
        return work.folder().resolve("out/j/7").toFile().list();
    }

    @Test
    void theRuleFileKeepsAwkwardTextAsItIs() throws IOException {
        String query = "SELECT '$${HOME} # \\\\ \\\" é: \\t' AS `a: b`,\\n count(*) AS n FROM s";
        griffin.job(
                griffin.csv("s", "id int", "1"),
                "evaluate.rule: {rules: [{dsl.type: spark-sql, out: [{type: metric}], rule: \"" + query + "\"}]}");
        GriffinJob job = griffin.translate("dq.yaml", null, null);
        String translated = GriffinFiles.run(job, Workspace.NOW).json();
        assertThat(Outcome.of(work, job.ruleFile(), Workspace.NOW).json())
                .contains("${HOME} #")
                .isEqualTo(translated);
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
        assertThat(griffin.translate("dq.yaml", null, null).ruleFile()).contains(lines.split("/(?=\\w+: )", -1));
    }

    @Test
    void theServicesKeysAreAcceptedAndOtherIdleOnesNamed() throws IOException {
        work.file("s.csv", "id\n1\n")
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
        GriffinJob job = griffin.translate("dq.json", "env.json", null);
        assertThat(GriffinFiles.run(job, Workspace.NOW).finished().warnings()).isEmpty();
        assertThat(job.configuresSpark()).isFalse();
        assertThat(pick(parse(work.read("out/j/7/_METRICS")), "value.id_count")).isEqualTo("1");
        assertThat(job.warnings())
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
        assertThat(pick(parse(work.read("out/j/7/_METRICS")), "value.miss")).isEqualTo("7");
        accuracy("1");
        griffin.run();
        assertThat(written()).containsExactlyInAnyOrder("_START", "_METRICS", "_FINISH");
    }

    @Test
    void aMalformedRecordWarnsAndIsKept() throws IOException {
        work.file("s.txt", "{\"id\":1}\nnot JSON\n");
        accuracy("");
        replace(
                "dq.yaml",
                griffin.csv("s", "id int", ""),
                "{name: s, connector: {type: file, config: {format: text, paths: [s.txt]}, pre.proc: [{dsl.type: df-ops, rule: from_json}]}}");
        assertThat(griffin.run().status()).isEqualTo(Status.WARN);
        assertThat(work.read("out/j/7/s.malformed.jsonl")).contains("not JSON");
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
            env.yaml | type: hdfs        | type: custom                       | env.yaml:1: the sink type "custom" is not supported
            env.yaml | path: out         | path: out, max.persist.lines: many | whole number
            env.yaml | sinks:            | `spark: {config: {spark.sql.ansi.enabled: true}}/sinks:` | spark.sql.ansi.enabled
            """)
    void aMistakeOrAnUnsupportedThingIsNamedAndNothingIsWritten(String file, String text, String other, String message)
            throws IOException {
        accuracy("1");
        replace(file, text, other.replace('/', '\n'));
        // Most mistakes show in the translation, and a missing column shows only in the run.
        assertThatThrownBy(() -> {
                    throw GriffinFiles.run(griffin.translate("dq.yaml", "env.yaml", null), Workspace.NOW)
                            .failure()
                            .orElseThrow();
                })
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
        assertThat(work.folder().resolve("out")).doesNotExist();
    }
}
