package dq.measure;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.UsageException;
import dq.job.Job;
import dq.result.Result;
import dq.result.Status;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rarer branches of the measures that decide a count or a status. */
class EdgeCasesTest extends InWorkspace {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            t/2026-01-01/2026-01-02/2026-01-03T00:00:01Z/soon |  | type: schema, columns: {t: {min: 2026-01-02, max: 2026-01-03}} | status metrics.bad | fail 3
            t/01.01.2026/02.01.2026 | t: {type: date, format: dd.MM.yyyy} | type: schema, columns: {t: {type: date, min: 2026-01-02}} | metrics.bad | 1
            t/01.01.2026/02.01.2026 | t: {type: date, format: dd.MM.yyyy} | type: schema, columns: {t: {max: 2026-01-01}} | metrics.bad | 1
            t/02.01.2026/01.02.2025 | t: {type: date, format: dd.MM.yyyy} | type: profiling | metrics.columns.t.min metrics.columns.t.max | 2025-02-01 2026-01-02
            a,b/10,12/10,20 | a: {type: timestamp, format: epoch-seconds}, b: {type: timestamp, format: epoch-seconds} | type: timeliness, start: a, end: b, within: 5s | metrics.bad metrics.max | 1 10000
            t/yesterday |  | type: freshness, column: t, within: 1h | status | fail
            n/1/2       |  | type: completeness, fail: total != 2 | status | pass
            n/1         |  | type: completeness, fail: total != 2 | status | fail
            n/1/2/3/4/5/6/7 |  | type: completeness, by: [n], fail: total < 2 | status reasons.5 | fail and for 2 more groups
            n/1e308/1e308 |  | type: profiling | metrics.columns.n.sum | null
            """)
    void givesTheRightAnswer(String lines, String types, String keys, String paths, String expected) {
        work.file("s.csv", lines.replace('/', '\n'));
        assertThat(pick(work.measure("{from: s.csv, types: {" + (types == null ? "" : types) + "}}", keys), paths))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type: accuracy, target: t, ignore: [n, w]                | leaves no column to compare
            type: accuracy, target: t, key: [n], tolerance: {n: 1}   | not a compared column
            type: freshness, within: 1h                              | has no Kafka timestamps
            type: profiling, fail: columns.x.nulls > 0               | unknown metric
            type: sql, query: SELECT 1 AS bad, fail: bad > 1%        | must give a column of that name
            type: sql, query: SELECT array(1) AS a, fail: a > 0      | is not a number
            type: completeness, where: now() > now() + INTERVAL 3000000000 seconds | too long for its unit
            """)
    void aRuleThatCouldOnlyMisleadIsRefused(String keys, String message) {
        work.file("s.csv", "n,w\n1,a\n");
        assertThatThrownBy(() -> work.run("{sources: {s: s.csv, t: s.csv}, measures: [{source: s, " + keys + "}]}"))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void onlyADotOrABracketMayFollowASubscript() {
        work.file("s.jsonl", "{\"a\":[{\"n\":1}]}");
        String prepared = "{from: s.jsonl, prepare: SELECT a FROM this}";
        assertThat(metrics(work.measure(prepared, "type: completeness, columns: ['a[0].n']"), "bad"))
                .isEqualTo("0");
        assertThatThrownBy(() -> work.measure(prepared, "type: completeness, columns: ['a[0]xn']"))
                .hasMessageContaining("gives no column");
    }

    @Test
    void recordsWithoutAnyFieldAreIncomplete() {
        assertThat(metrics(work.file("s.jsonl", "{}\n{}\n").measure("s.jsonl", "type: completeness"), "total bad"))
                .isEqualTo("2 2");
    }

    @Test
    void aClosedSchemaFindsOtherFieldsHoweverManyThereAre() {
        work.file(
                "s.jsonl",
                IntStream.range(0, 150)
                                .mapToObj("{\"id\":1,\"f%s\":1}\n"::formatted)
                                .collect(joining()) + "{\"id\":2}");
        assertThat(metrics(work.measure("s.jsonl", "type: schema, closed: true, columns: {id: int}"), "total bad"))
                .isEqualTo("151 150");
    }

    @Test
    void aToleranceNeedsNoKey() {
        work.file("a.csv", "n\n1\n5\n").file("b.csv", "n\n1.05\n6\n");
        assertThat(metrics(
                        work.compare("a.csv", "b.csv", "type: accuracy, tolerance: {n: 0.1}"), "matched missing extra"))
                .isEqualTo("1 1 1");
    }

    @Test
    void theQuantilesOfManyRowsAreCalledEstimates() {
        work.file("s.csv", "n\n" + "1\n2\n2\n3\n".repeat(250_001));
        JsonNode column = work.measure("s.csv", "type: profiling").at("/metrics/columns/n");
        assertThat(pick(column, "quantilesEstimated p50 mean")).isEqualTo("true 2 2");
    }

    @Test
    void anEmptySourceIsNoProofThatAQueryFindsNothing() {
        work.file("s.csv", "n\n");
        assertThat(work.result("{sources: {s: s.csv}, measures: [{type: sql, query: SELECT * FROM s, expect: empty}]}")
                        .warnings())
                .singleElement()
                .asString()
                .contains("has no rows");
    }

    @Test
    void aMergedMeasureKeepsItsOwnKeys() {
        work.file("s.csv", "a,b\n1,\n");
        assertThat(pick(
                        work.run(
                                "{sources: {s: s.csv}, measures: [&one {name: x, type: completeness, columns: [a]}, {<<: *one, name: y, columns: [b]}]}"),
                        "measures.0.status measures.1.status"))
                .isEqualTo("pass fail");
    }

    @Test
    void aTrendDoesNotHideTheErrorOfASourceThatNoMeasureReads() {
        work.file("s.csv", "n\n1\n");
        assertThatThrownBy(
                        () -> work.run(
                                "{name: j, sources: {s: s.csv, gone: gone.csv}, measures: [{type: completeness, source: s, fail: total changes > 10%}], history: h.db}"))
                .hasMessageContaining("gone.csv");
        Job job = work.job("{name: j, sources: {s: s.csv}, measures: [{type: completeness}], history: h.db}");
        assertThat(job.monitoring().history().open().results("j", Long.MAX_VALUE, 9))
                .map(Result::status)
                .containsExactly(Status.ERROR);
    }
}
