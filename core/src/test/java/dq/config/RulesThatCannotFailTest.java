package dq.config;

import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.UsageException;
import dq.result.MeasureResult;
import dq.result.Status;
import dq.result.Verdict;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rule that could not fail is refused or reported, and a line says what did fail. */
class RulesThatCannotFailTest extends InWorkspace {
    private static final String JOB =
            "{sources: {s: s.csv, t: s.csv}, history: h.db, measures: [{name: m, source: s, %s}]}";

    @BeforeEach
    void writeRows() {
        work.file("s.csv", "id,email,shop\n1,,a\n2,b,a\n3,,b\n");
    }

    private MeasureResult measure(String keys) {
        return work.result(JOB.formatted(keys)).measures().get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: completeness, fail: total changes < -30%          | write total falls > 30%
            type: completeness, fail: total changes > -30%          | write total falls > 30%
            type: completeness, fail: total rises < 0               | never below 0
            type: profiling, fail: columns.*.nulls rises > 0        | write one for each column
            type: completeness, require: id > 0, fail: columns.id > 0 | unknown metric
            type: profiling, fail: columns.id.median > 5            | did you mean "columns.id.p50"?
            type: timeliness, start: id, fail: median > 5s          | did you mean "p50"?
            type: sql, query: SELECT 1, expect: empty, fail: bad > 1% | limit their number
            type: sql, query: SELECT 1, expect: empty, bad: 'true'  | cannot go with expect
            """)
    void isRefusedBeforeAnyDataIsRead(String keys, String message) {
        assertThatThrownBy(() -> work.job(JOB.formatted(keys)))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: completeness, fail: bad > 100%                    | bad is from 0% to 100%
            type: completeness, fail: total < 0                     | total is never below 0
            type: completeness, fail: total falls > 100%            | total is never below 0
            type: profiling, fail: columns.id.min falls > 150%      |
            type: completeness, fail: bad = 0.5                     | bad is a whole number
            type: profiling, fail: columns.id.nulls > 120%          | is from 0% to 100%
            type: profiling, fail: columns.id.stddev <= -1          | is never below 0
            type: accuracy, target: t, fail: matchedFraction > 1    | is from 0 to 1
            type: accuracy, target: t, fail: changed > 0            | only with a key
            type: timeliness, start: id, fail: slow > 0             | without within
            type: accuracy, target: s                               | compares s with itself
            type: reference, target: s, key: [id]                   | compares s with itself
            type: completeness, fail: bad >= 100%                   |
            type: completeness, fail: total <= 0                    |
            type: accuracy, target: t, fail: extra > 150%           |
            type: profiling, fail: columns.id.min < -5              |
            type: reference, target: s, key: [id], rename: {id: shop} |
            """)
    void isReportedButStillRuns(String keys, String warning) {
        List<String> warnings = work.result(JOB.formatted(keys)).warnings();
        if (warning == null) {
            assertThat(warnings).isEmpty();
        } else {
            assertThat(warnings).singleElement().asString().contains("dq.yaml:1", warning);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: sql, query: SELECT * FROM s WHERE email IS NULL   | 2 rows · no threshold
            type: sql, query: SELECT count(*) AS n FROM s           | n 3 · no threshold
            type: sql, query: SELECT 0 AS bad                       | bad 0
            type: duplication, fail: []                             | no duplicates · no threshold
            type: completeness, columns: [id], fail: bad > 100%     | 100% complete · no threshold
            type: completeness, columns: [id]                       | 100% complete
            type: profiling, columns: [id]                          | 1 column · id 1 to 3
            type: completeness, columns: [id], fail: total < 5      | 3 rows · 100% complete
            type: completeness, columns: [id], by: [shop], fail: total < 2 | 1 of 2 groups · 100% complete
            type: profiling, columns: [id], warn: columns.id.max > 2 | columns.id.max 3 · 1 column · id 1 to 3
            type: sql, query: SELECT * FROM s WHERE email IS NULL, expect: empty | 2 bad rows
            """)
    void aLineLeadsWithWhatFailedOrSaysThatNothingCould(String keys, String line) {
        assertThat(measure(keys).summary().line()).isEqualTo(line);
    }

    @Test
    void aStarInAColumnsNameIsNoWildcard() {
        work.file("p.csv", "price*\n11\n");
        assertThat(pick(work.measure("p.csv", "type: profiling, fail: 'columns.price*.max > 10'"), "status"))
                .isEqualTo("fail");
    }

    @Test
    void expectEmptyMakesEachRowOfTheAnswerABadRecord() {
        String query = "type: sql, expect: empty, query: 'SELECT * FROM s WHERE %s IS NULL'";
        assertThat(measure(query.formatted("id")).verdict()).isEqualTo(Verdict.PASS);
        assertThat(measure(query.formatted("email")).verdict().status()).isEqualTo(Status.FAIL);
        assertThat(work.badRecords("m"))
                .map(bad -> pick(bad, "position.row record.id"))
                .containsExactly("1 1", "3 3");
    }

    @Test
    void aRowThatComesFromNoOneRecordIsCalledARowOfTheAnswer() {
        assertThat(measure(
                                "type: sql, query: 'SELECT shop, count(*) AS n FROM s GROUP BY shop ORDER BY shop', bad: n < 2")
                        .samples()
                        .lines())
                .containsExactly("answer row 2  shop=b n=1");
    }

    @Test
    void anAnswerIsShownWithTheRowsAtFaultFirst() {
        assertThat(measure("type: sql, query: 'SELECT id, email FROM s ORDER BY id', fail: id > 2")
                        .samples()
                        .lines())
                .containsExactly("id=3 email=null", "id=1 email=null", "id=2 email=b");
    }

    @Test
    void aSchemaRuleOnAFieldThatNoRecordHasWarnsUnlessTypesDeclaresIt() {
        work.file("s.jsonl", "{\"items\":[{\"qty\":-1}],\"note\":1}");
        assertThat(pick(
                        work.measure("s.jsonl", "type: schema, columns: {'items[*].qyt': {min: 1}}"),
                        "status reasons.0"))
                .startsWith("warn ")
                .contains("did you mean \"items[*].qty\"?");
        assertThat(pick(
                        work.measure("{from: s.jsonl, types: {rare: int}}", "type: schema, columns: {rare: int}"),
                        "status"))
                .isEqualTo("pass");
    }

    @Test
    void aTimeFarAheadDoesNotMakeStaleDataFresh() {
        String fresh = "type: freshness, column: t, within: 1h";
        work.file("f.csv", "t\n2026-02-01T00:00:00Z\n9999-12-31\n");
        assertThat(pick(work.measure("f.csv", fresh), "status metrics.newest metrics.future"))
                .isEqualTo("fail 2026-02-01T00:00:00Z 1");
        work.file("f.csv", "t\n2026-03-02T00:00:01Z\n");
        assertThat(pick(work.measure("f.csv", fresh), "status reasons.0"))
                .isEqualTo("fail every time in t is more than a day ahead");
        work.file("f.csv", "t\n2026-03-02T00:00:00Z\n");
        assertThat(pick(work.measure("f.csv", fresh), "status metrics.future")).isEqualTo("pass 0");
    }

    @Test
    void theYamlInAHintIsAccepted() {
        work.file("s.jsonl", "{\"a\":[1]}\n".repeat(20) + "{\"a\":[\"x\"]}\n").file("t.jsonl", "{\"b\":1}");
        String warning = work.result(
                        "{sources: {s: s.jsonl}, measures: [{type: sql, query: 'SELECT sum(a[0]) FROM s'}]}")
                .warnings()
                .get(0);
        String types = warning.replaceFirst(".*(types: \\{.*}).*", "$1");
        assertThat(work.result(
                                "{sources: {s: {from: s.jsonl, %s}}, measures: [{type: sql, query: 'SELECT max(a[0]) FROM s'}]}"
                                        .formatted(types))
                        .warnings())
                .isEmpty();
        assertThatThrownBy(() -> work.compare("s.jsonl", "t.jsonl", "type: accuracy, compare: ['a[0]']"))
                .hasMessageContaining("rename: {\"a[0]\": NAME}");
    }
}
