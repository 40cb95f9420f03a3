package dq.griffin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.Outcome;
import dq.RunException;
import dq.UsageException;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GriffinScheduleTest extends InWorkspace {
    private static final Instant AT =
            OffsetDateTime.parse("2025-12-30T06:00:00+08:00").toInstant();

    private static final String JOB = """
            {"job.type": "batch", "id": 3, "measure.id": 1, "job.name": "nightly", "quartz.group": "BA",
             "cron.expression": "0 0 6 * * ?", "cron.time.zone": "GMT+8:00", "predicate.config": null,
             "data.segments": [
              {"data.connector.name": "before", "segment.range": {"begin": "-2days", "length": "1day"}},
              {"data.connector.name": "day", "as.baseline": true, "segment.range": {"begin": "-1day", "length": "1day"}}]}
            """;

    private static final String MEASURE = """
            name: m
            timestamp: 7
            sinks: [disk]
            data.sources:
              - name: a
                connector:
                  name: day
                  type: file
                  data.unit: 1day
                  data.time.zone: ""
                  predicates: [{type: file.exist, config: {root.path: "a", path: "#YYYYMMdd#.done"}}]
                  config: {format: json, paths: ["a#YYYYMMdd#.jsonl"]}
              - name: b
                connector: {name: before, type: file, config: {format: json, paths: ['b\\##MM-dd#.jsonl']}}
            evaluate.rule:
              rules:
                - dsl.type: spark-sql
                  out.dataframe.name: n
                  rule: select a.n + b.n as n, a.__tmst as t from a cross join b
                  out: [{type: metric}]
            """;

    private final GriffinFiles griffin = new GriffinFiles(work.folder());

    @BeforeEach
    void writeFiles() {
        work.file("job.json", JOB)
                .file("m.yaml", MEASURE)
                .file("env.yaml", "sinks: [{name: disk, type: hdfs, config: {path: out}}]")
                .file("a20251229.jsonl", "{\"n\":1}")
                .file("b#12-28.jsonl", "{\"n\":10}");
    }

    @Test
    void eachConnectorReadsItsSegmentOnceItsFileIsThere() throws IOException {
        GriffinJob job = griffin.translate("m.yaml", "env.yaml", "job.json");
        assertThat(job.warnings()).isEmpty();
        assertThat(GriffinFiles.run(job, AT).failed(RunException.class)).contains("a20251229.done is not there");

        work.file("a20251229.done", "");
        long start = Instant.parse("2025-12-28T16:00:00Z").toEpochMilli();
        String paths = "id measures.0.metrics.n measures.0.metrics.t";
        assertThat(GriffinFiles.run(job, AT).pick(paths)).isEqualTo("nightly-" + start + " 11 " + start);
        assertThat(work.read("out/nightly/" + start + "/_METRICS")).contains("\"tmst\":" + start);

        String converted = griffin.translate("m.yaml", null, "job.json").ruleFile();
        assertThat(Outcome.of(work, converted, AT).pick(paths)).isEqualTo("nightly-" + start + " 11 " + start);
    }

    @Test
    void aWhereTakesInEveryUnitOfItsSegmentInTheDatasZone() {
        work.file("job.json", """
                        {"cron.expression": "0 30 * * * ?", "cron.time.zone": "Europe/Berlin",
                         "predicate.config": {"checkdonefile.schedule": {"interval": "1m", "repeat": 2}},
                         "data.segments": [{"data.connector.name": "c", "segment.range": {"begin": "-1h", "length": "-2h"}}]}
                        """).file("m.yaml", """
                        name: m
                        data.sources:
                          - name: a
                            connector:
                              name: c
                              type: jdbc
                              data.unit: 1hour
                              data.time.zone: GMT-7
                              predicates: [{type: file.exist, config: {root.path: in, path: "/#HH#/_DONE"}}]
                              config: {url: "jdbc:duckdb:", tablename: t, where: "dt=#YYYYMMdd# AND hour=#HH#"}
                        measures: [{name: n, type: completeness, data.source: a, config: {expr: n > 0}}]
                        """);
        assertThat(griffin.translate("m.yaml", null, "job.json").ruleFile()).containsIgnoringWhitespaces("""
                        WHERE (dt=${slice.start|yyyyMMdd|-07:00} AND hour=${slice.start|HH|-07:00})
                        OR (dt=${slice.start+1h|yyyyMMdd|-07:00} AND hour=${slice.start+1h|HH|-07:00})""", """
                        schedule:
                          cron: "0 30 * * * ?"
                          zone: Europe/Berlin
                          slice:
                            begin: "-3h"
                            length: 120m
                          wait-for-files: ["in/${slice.start|HH|-07:00}/_DONE", "in/${slice.start+1h|HH|-07:00}/_DONE"]
                          max-wait: 2m
                        """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "before"    | "befor"     | job.json:4: no connector is called "befor"; did you mean "before"?
            "before"    | "befor"     | m.yaml:14: #MM-dd# stands for a time, which no entry
            GMT+8:00    | Asia/Tokio  | job.json:2: unknown time zone "Asia/Tokio"
            0 0 6 * * ? | 0 6         | job.json:2: "0 6" is no cron expression
            -2days      | -2 moons    | job.json:4: "-2 moons" is no length of time
            file.exist  | custom      | m.yaml:11: the only predicate that is supported is file.exist
            unit: 1day  | unit: 1hour | m.yaml:12: only where can take in several of data.unit
            """)
    void explainsAMistake(String right, String wrong, String message) {
        work.file("job.json", JOB.replace(right, wrong)).file("m.yaml", MEASURE.replace(right, wrong));
        assertThatThrownBy(() ->
                        griffin.translate("m.yaml", "env.yaml", "job.json").job(AT, console -> {}))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void placeholdersNeedTheJob() {
        assertThatThrownBy(() -> griffin.translate("m.yaml", null, null))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("m.yaml:12: #YYYYMMdd# stands for a time", "pass its job with --job");
    }
}
