package dq.measure.row;

import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.UsageException;
import dq.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checks that people reach for first: validity, volume, uniqueness, sizes, ranges and limits for each column. */
class FirstChecksTest extends InWorkspace {
    @BeforeEach
    void writeRows() {
        work.file("s.jsonl", """
{"id":1,"qty":2,"code":"ab","price":0.3,"tags":["a","b"],"buyer":{"city":"Oslo"},"email":"N/A"}
{"id":2,"qty":0,"code":"😀😀😀","price":0.35,"tags":["a","a"],"buyer":{"zip":1}}
{"id":2.0,"qty":null,"code":"abcd","price":1e1,"tags":[],"buyer":null}
{"id":null,"qty":5,"code":"","price":null,"tags":"a","buyer":[]}
{"id":null,"qty":5,"email":"a@example.org"}
""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
type: validity, require: qty > 0                                   | 2
type: validity, require: 'qty > 0 AND id < 2 -- a comment'         | 2 3
type: completeness, columns: [email], missing-values: [N/A]        | 1 2 3 4
type: schema, columns: {id: {unique: true}}                        | 3
type: schema, columns: {id: {unique: true, type: string}}          |
type: schema, columns: {id: {unique: true}, qty: {unique: true}}   | 3 5
type: schema, columns: {qty: {unique: true}}, where: email IS NULL |
type: schema, columns: {code: {min-length: 1, max-length: 3}}      | 3 4
type: schema, columns: {qty: {exclusive-min: 0, exclusive-max: 5}} | 2 4 5
type: schema, columns: {price: {multiple-of: 0.1}}                 | 2
type: schema, columns: {tags: array, buyer: object}                | 4
type: schema, columns: {tags: {min-items: 1, unique-items: true}}  | 2 3 4
type: schema, columns: {tags: {max-items: 1}}                      | 1 2 4
type: schema, columns: {buyer: {required-fields: [city]}}          | 2 4
type: schema, columns: {'tags[*]': {min-length: 2}}                | 1 2 4
""")
    void findsExactlyTheseRows(String keys, @Nullable String rows) {
        JsonNode measure = work.measure("s.jsonl", keys);

        List<String> expected = rows == null ? List.of() : List.of(rows.split(" ", -1));
        assertThat(work.badRecords("m")).map(bad -> pick(bad, "position.row")).isEqualTo(expected);
        assertThat(measure.at("/metrics/bad").asInt()).isEqualTo(expected.size());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
total between 5 and 9              | total is 5, between 5 and 9
total between 1 and 5              | total is 5, between 1 and 5
total between 6 and 9              |
total between 1 and 4              |
total strictly between 5 and 9     |
total strictly between 1 and 5     |
total strictly between 4 and 6     | total is 5, strictly between 4 and 6
total not between 5 and 5          |
total not between 6 and 9          | total is 5, below 6
total NOT BETWEEN 1 AND 4          | total is 5, above 4
total not strictly between 1 and 5 | total is 5, at or above 5
total not strictly between 4 and 6 |
""")
    void aRangeIncludesItsEndsUnlessItIsStrict(String condition, @Nullable String reason) {
        assertThat(pick(work.measure("s.jsonl", "type: volume, fail: " + condition), "reasons.0 metrics"))
                .isEqualTo((reason == null ? "(absent)" : reason) + " {\"total\":5}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
fail: columns.email > 80%                                 | fail bad is 3, above 0
fail: [columns.email > 80%, columns.* > 1]                | pass (absent)
fail: [columns.EMAIL > 80%, columns.* > 0]                | fail columns.qty is 1, above 0
fail: [columns.email > 50%, columns.* > 1]                | fail columns.email is 60%, above 50%
warn: columns.email > 0, fail: columns.* > 1              | warn columns.email is 3, above 0
require: id > 0, fail: columns.* > 3                      | fail bad is 4, above 0
require: id > 0, warn: bad > 0, fail: unmet > 1           | fail unmet is 2, above 1
""")
    void aWildcardLimitsEachColumnThatHasNoLimitOfItsOwn(String keys, String expected) {
        assertThat(pick(
                        work.measure("s.jsonl", "type: completeness, columns: [qty, email], " + keys),
                        "status reasons.0"))
                .isEqualTo(expected);
    }

    @Test
    void aLimitThatTheDefaultOverrulesIsPointedOut() {
        String rules = "{sources: {s: s.jsonl}, measures: [{type: completeness, fail: [columns.email > 80%%%s]}]}";

        assertThat(work.job(rules.formatted("")).warnings())
                .singleElement(STRING)
                .contains("add \"columns.* > 0\"");
        assertThat(work.job(rules.formatted(", columns.* > 0, bad not between 0 and 9"))
                        .warnings())
                .isEmpty();
    }

    @Test
    void volumeCountsEachGroupAndFailsOnNoRows() {
        assertThat(pick(
                        work.measure("s.jsonl", "type: volume, by: [qty], fail: total < 2"),
                        "status groups.2.metrics.total groups.2.status"))
                .isEqualTo("fail 2 pass");
        assertThat(pick(work.measure("s.jsonl", "type: volume, where: qty > 9"), "status"))
                .isEqualTo("fail");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
type: volume, fail: total between 9 and 1                  | lower end first
type: completeness, fail: bad between 0 and 5%             | one unit
type: validity                                             | "require" is missing
type: schema, columns: {'tags[*]': {unique: true}}         | duplication measure
type: schema, columns: {a: {min-length: 3, max-length: 2}} | no value could conform
type: schema, columns: {a: {multiple-of: 0}}               | above 0
""")
    void refusesMistakes(String keys, String message) {
        assertThatThrownBy(() -> work.measure("s.jsonl", keys))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void validityWarnsIfItsConditionIsNeverKnown() {
        work.file("s.csv", "n\nx\ny\n");
        assertThat(Workspace.pick(
                        work.run("{sources: {s: s.csv}, measures: [{type: validity, require: 'cast(n AS int) > 0'}]}"),
                        "status warnings"))
                .contains("pass", "null for every row");
    }
}
