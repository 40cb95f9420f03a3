package dq.measure.accuracy;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Words;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What accuracy takes for equal, and for extra. */
class ComparisonTest extends InWorkspace {
    private static final String BY_ID = "type: accuracy, key: [id]";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            string  | 771234567890120.3    | 771234567890120.2    | 1
            double  | 771234567890120.3    | 771234567890120.2    | 0
            double  | 0.1                  | 0.10000000000000001  | 0
            double  | "NaN"                | "nan"                | 0
            int     | 1.000000000000000001 | 1.000000000000000002 | 1
            boolean | true                 | "t"                  | 0
            boolean | false                | 0                    | 0
            boolean | true                 | "NO"                 | 1
            json    | {"a":null}           | {"a":null}           | 0
            json    | {"a":null}           | {}                   | 1
            json    | [{"a":{"b":null}}]   | [{"a":{}}]           | 1
            json    | {"b":2.0,"a":null}   | "{ \\"a\\": null, \\"b\\": 2 }" | 0
            json    | "x"                  | "\\"x\\""            | 0
            """)
    void aTypeOnEitherSideDecides(String type, String one, String other, String changed) {
        work.file("a.jsonl", "{\"id\":1,\"v\":" + one + "}").file("b.jsonl", "{\"id\":1,\"v\":" + other + "}");
        String typed = "{from: a.jsonl, types: {v: " + type + "}}";
        assertThat(metrics(work.compare(typed, "b.jsonl", BY_ID), "changed")).isEqualTo(changed);
        assertThat(metrics(work.compare("b.jsonl", typed, BY_ID), "changed")).isEqualTo(changed);
    }

    @Test
    void withoutATypeAFractionKeepsEveryDigitAndANullMemberIsAbsent() {
        work.file("a.jsonl", "{\"id\":1,\"v\":771234567890120.3,\"o\":{\"a\":null},\"e\":1.50e3}")
                .file("b.jsonl", "{\"id\":1,\"v\":771234567890120.2,\"o\":{},\"e\":1500}");
        assertThat(metrics(work.compare("a.jsonl", "b.jsonl", BY_ID), "changedColumns"))
                .isEqualTo("{\"v\":1,\"o\":0,\"e\":0}");
    }

    @Test
    void theSchemaMeasureStaysStrict() {
        work.file("s.csv", "b,j\ntrue,[1]\nt,{a}\n");
        assertThat(metrics(
                        work.measure(
                                "{from: s.csv, types: {b: boolean}}",
                                "type: schema, columns: {b: {values: [true]}, j: json}"),
                        "columns"))
                .isEqualTo("{\"b\":1,\"j\":1}");
    }

    @Test
    void aToleranceOnTimesIsADuration() {
        work.file("a.csv", "id,t,n\n1,2026-01-01T00:00:00Z,1\n2,2026-01-01T00:00:00Z,1\n3,soon,1\n")
                .file("b.csv", "id,t,n\n1,2026-01-01T01:00:05+01:00,1\n2,2026-01-01T00:00:05.000000001Z,1\n3,soon,1\n");
        assertThat(metrics(work.compare("a.csv", "b.csv", BY_ID + ", tolerance: {t: 5s}"), "matched changed"))
                .isEqualTo("2 1");
        assertThatThrownBy(() -> work.compare("a.csv", "b.csv", BY_ID + ", tolerance: {t: 5}"))
                .hasMessageContaining("t holds times, so its tolerance is a duration, such as 5s");
        assertThatThrownBy(() -> work.compare("a.csv", "b.csv", BY_ID + ", tolerance: {n: 5s}"))
                .hasMessageContaining("n holds numbers");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "key: [id]",
                "key: [id], compare: []",
                "key: [id], match: any",
                "match: one-to-one",
                "condition: source.id = target.id"
            })
    void thePartnersOfRowsThatWhereLeavesOutAreNotExtra(String keys) {
        work.file("a.csv", "id,region\n1,A\n2,B\n4,B\n5,\n").file("b.csv", "id,region\n1,A\n2,B\n3,A\n5,\n");
        assertThat(metrics(
                        work.compare("a.csv", "b.csv", "type: accuracy, where: region = 'A', " + keys),
                        "total matched extra"))
                .isEqualTo("1 1 1");
        assertThat(work.badRecords("m"))
                .map(bad -> pick(bad, "reason record.id"))
                .containsExactly("extra 3");
    }

    @Test
    void statisticsOfLargeIntegersAreExact() {
        work.file("s.csv", "n,wide\n9007199254740993,1\n9007199254740995,2\n9007199254740997,9223372036854775807\n");
        JsonNode columns = work.measure("s.csv", "type: profiling").at("/metrics/columns");
        assertThat(pick(columns, "n.mean n.p50 n.p95 wide.p50"))
                .isEqualTo("9007199254740995 9007199254740995 9007199254740996.8 2");
    }

    @Test
    void aMeanIsNeverOutsideItsNumbers() {
        work.file("s.csv", "n\n771234567890120.31\n771234567890120.31\n");
        assertThat(pick(work.measure("s.csv", "type: profiling").at("/metrics/columns/n"), "mean p99"))
                .isEqualTo("771234567890120.31 771234567890120.31");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Malm\u00f6 | Malmo\u0308 | "Malm\\u00f6" → "Malmo\\u0308" (Unicode normalisation differs)
            é b        | é\u00a0b    | "é b" → "é\\u00a0b" (invisible or look-alike Unicode characters)
            Cat        | C\u0430t    | "Cat" → "C\\u0430t" (invisible or look-alike Unicode characters)
            Malmö      | Malmo       | "Malmö" → "Malmo"
            """)
    void aDifferenceThatCannotBeSeenIsSpelledOut(String before, String after, String shown) {
        assertThat(Words.change(before, after)).isEqualTo(shown);
    }

    @Test
    void soIsOneInAColumnsName() {
        work.file("s.csv", "Malmo\u0308\n1\n");
        assertThatThrownBy(() -> work.measure("s.csv", "type: completeness, columns: [Malm\u00f6]"))
                .hasMessageContaining("did you mean \"Malmo\\u0308\"? It looks the same as \"Malm\\u00f6\"");
    }
}
