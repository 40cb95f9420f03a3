package dq.measure.row;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowMeasuresTest extends InWorkspace {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int | 0 -2147483648 2147483647 | 1.5 1e2 0x1F 1_0 2147483648 -
            bigint | 9223372036854775807 | 9223372036854775808 1.0
            double | 1 -1.5 2e10 .5 | NaN Infinity 1e999 1.2.3
            "decimal(4,2)" | 12.34 1.500 -0.1 | 123.4 1.234 .
            boolean | true FALSE True | 1 yes t
            date | 2028-02-29 | 2027-02-29 2027-1-5 2027-01-05x 2027-01-05T00:00:00
            timestamp | 2027-01-05T10:00:00Z 2027-01-05T10:00:00.123456789+02:00 | 2027-01-05T24:30:00 2027-02-30T00:00:00 1700000000
            """)
    void typesAreStrict(String type, String good, String bad) {
        work.file("s.csv", "v\n" + (good + " " + bad).replace(' ', '\n'));
        work.measure("s.csv", "type: schema, columns: {v: " + type + "}");
        assertThat(work.badRecords("m").stream().map(record -> pick(record, "record.v")))
                .containsExactly(bad.split(" ", -1));
    }

    @Test
    void checksEveryElementAndCountsARecordOnce() {
        work.file("s.jsonl", "{\"a\":[{\"n\":0},{\"n\":\"x\"}]}\n{\"a\":[]}\n{\"a\":[{\"n\":5},{}]}\n");
        assertThat(metrics(
                        work.measure("s.jsonl", "type: schema, columns: {'a[*].n': {type: int, min: 1}}"), "total bad"))
                .isEqualTo("3 1");
        assertThat(metrics(work.measure("s.jsonl", "type: completeness, columns: ['a[*].n']"), "bad"))
                .isEqualTo("1");
        assertThat(metrics(work.measure("s.jsonl", "type: completeness, columns: ['a[1].n']"), "bad"))
                .isEqualTo("2");
    }

    @Test
    void blamesTheDataForAColumnThatTheSchemaNames() {
        assertThat(pick(
                        work.file("s.csv", "a\n1\n2\n").measure("s.csv", "type: schema, columns: {b: string}"),
                        "status metrics.columns.b"))
                .isEqualTo("fail 2");
    }

    @Test
    void closedSchemaForbidsOtherFields() {
        work.file("s.jsonl", "{\"a\":1}\n{\"a\":1,\"b\":null}\n");
        assertThat(metrics(work.measure("s.jsonl", "type: schema, closed: true, columns: {a: int}"), "bad columns.b"))
                .isEqualTo("1 1");
    }

    @Test
    void patternMatchesTheWholeValue() {
        assertThat(metrics(
                        work.file("s.csv", "v\nab\nabc\ncd\n")
                                .measure("s.csv", "type: schema, columns: {v: {pattern: 'ab|cd'}}"),
                        "bad"))
                .isEqualTo("1");
    }

    @Test
    void neverRoundsAShareBeforeComparing() {
        work.file("s.csv", "v\n" + "1\n".repeat(200_000) + "x\n");
        assertThat(pick(work.measure("s.csv", "type: schema, columns: {v: int}, fail: bad > 0%"), "status reasons.0"))
                .isEqualTo("fail bad is 0.0005%, above 0%");
    }

    @Test
    void appliesThresholdsToEachGroup() {
        JsonNode found = work.file("s.csv", "g,v\na,1\na,1\na,1\nb,\n")
                .measure("s.csv", "type: completeness, columns: [v], by: [g], fail: bad > 30%");
        assertThat(pick(found, "status groups.0.status groups.1.status groups.1.by.g"))
                .isEqualTo("fail pass fail b");
        assertThat(pick(found, "reasons.0")).contains("g=b");
    }

    @Test
    void failsWithoutRowsUnlessAllowed() {
        work.file("s.jsonl", "");
        assertThat(pick(work.measure("s.jsonl", "type: completeness, columns: [a], fail: bad > 9%"), "status"))
                .isEqualTo("fail");
        assertThat(pick(work.measure("s.jsonl", "type: completeness, columns: [a], allow-empty: true"), "status"))
                .isEqualTo("pass");
    }

    @Test
    void keysAreTuplesNotJoinedTexts() {
        work.file("s.csv", "a,b,c\nxy,z,1\nx,yz,1\nx,,1\nx,\"\",1\nx,null,1\n,,1\n,,1\n");
        assertThat(metrics(work.measure("s.csv", "type: duplication, columns: [a, b]"), "distinct duplicate nullKeys"))
                .isEqualTo("5 0 2");
    }

    @Test
    void profileNeitherOverflowsNorInventsZeros() {
        work.file("s.csv", "big,gap,flat,x\n9223372036854775807,,3,1\n9223372036854775807,,3,NaN\n2,,3,3\n");
        assertThat(
                        pick(
                                work.measure("s.csv", "type: profiling").at("/metrics/columns"),
                                "big.sum gap.nulls gap.min gap.mean flat.stddev flat.kurtosis flat.top.0.count x.numbers x.mean"))
                .isEqualTo("18446744073709551616 3 null null 0 null 3 2 2");
    }

    @Test
    void kurtosisSurvivesALargeOffset() {
        work.file("s.csv", "t\n1800000000001\n1800000000002\n1800000000003\n1800000000004\n");
        // For 1, 2, 3, 4: m4 / m2² - 3 = 2.5625 / 1.5625 - 3.
        assertThat(work.measure("s.csv", "type: profiling")
                        .at("/metrics/columns/t/kurtosis")
                        .asDouble())
                .isCloseTo(-1.36, within(1e-12));
    }

    @Test
    void usersTextStaysText() {
        work.file("o'[x].csv", "a.b,\"q\"\"; --\",FROM\n1,x',2\n");
        JsonNode found = work.measure(
                "\"o'[x].csv\"",
                "type: schema, columns: {a.b: int, from: int, 'q\"; --': {values: [\"x'\", \"') OR true --\"]}}");
        assertThat(pick(found, "status metrics.conforming")).isEqualTo("pass 1");
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "'v: int', 1", "'v: double', 2", "'v: string', 0"})
    void textsInOrderMayStillBeTheSameValue(String types, String duplicates) {
        work.file("s.csv", "v\n1\n01\n1.0\n");
        assertThat(metrics(work.measure("{from: s.csv, types: {" + types + "}}", "type: duplication"), "duplicate"))
                .isEqualTo(duplicates);
    }
}
