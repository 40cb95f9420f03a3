package dq.measure.accuracy;

import static dq.Workspace.metrics;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NormalizationTest extends InWorkspace {
    private JsonNode accuracy(String source, String target, String keys) {
        return work.file("s.csv", source).file("t.csv", target).compare("s.csv", "t.csv", "type: accuracy, " + keys);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        tolerance: {v: 0.1%} | 1000 | 1001 | 1
        tolerance: {v: 0.1%} | -1000 | -999 | 1
        tolerance: {v: 0.1%} | 1000 | 1001.0001 | 0
        tolerance: {v: 10%} | 100 | 90 | 1
        tolerance: {v: 10%} | 90 | 100 | 0
        tolerance: {v: 10%} | 0 | 0.001 | 0
        tolerance: {v: 10%} | 1 | `` | 0
        normalize: {v: [trim]} | " a\t" | a | 1
        normalize: {v: [trim]} | " a" | A | 0
        normalize: {v: [trim]} | " 1.0" | 1 | 1
        normalize: {v: [trim]} | " " | `` | 0
        normalize: {v: [case]} | Straße | STRASSE | 1
        normalize: {v: [case]} | a | "A " | 0
        normalize: {v: [unicode]} | é | e\u0301 | 1
        normalize: {v: [unicode]} | é | e | 0
        normalize: {'*': [blank-as-null]} | " " | `` | 1
        normalize: {'*': [trim], v: [case]} | " a" | A | 1
        normalize: {v: [trim]}, tolerance: {v: 1} | 5 | " 6" | 1
        map: {v: {A: active}} | A | active | 1
        map: {v: {A: active}} | active | A | 0
        map: {v: {A: active}} | A | A | 0
        map: {v: {A: active}} | B | B | 1
        map: {v: {A: B, B: A}} | A | B | 1
        map: {v: {1: true}} | 1 | true | 1
        map: {v: {N/A: }} | N/A | `` | 1
        map: {v: {A: Active}}, normalize: {v: [case]} | a | ACTIVE | 1
        map: {v: {"it's": '"); --'}} | it's | \"""); --" | 1
        """)
    void acceptsWhatItNamesAndNoMore(String keys, String source, String target, String matched) {
        for (String match : List.of("one-to-one", "any")) {
            assertThat(metrics(
                            accuracy(
                                    "id,v\n1," + source + "\n",
                                    "id,v\n1," + target + "\n",
                                    "key: [id], match: " + match + ", " + keys),
                            "matched"))
                    .as(match)
                    .isEqualTo(matched);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"key: [code, state], ", ""})
    void appliesToKeysAndToWholeRows(String key) {
        JsonNode found = accuracy(
                "code,state\nab,A\ncd,A\n",
                "code,state\n\"AB \",on\nCE,on\n",
                key + "normalize: {code: [trim, case]}, map: {state: {A: 'on'}}");
        assertThat(metrics(found, "matched missing extra")).isEqualTo("1 1 1");
    }

    @Test
    void showsTheValuesAsTheyAreStored() {
        accuracy("id,v\n1,Ab\n", "id,v\n1,AC\n", "key: [id], normalize: {v: [case]}");
        assertThat(Workspace.pick(work.badRecords("m").get(0), "record.v target.v"))
                .isEqualTo("Ab AC");
    }

    @Test
    void refusesAnUnknownStepOrColumn() {
        assertThatThrownBy(() -> accuracy("id,v\n1,a\n", "id,v\n1,a\n", "normalize: {v: [trimm]}"))
                .hasMessageContaining("did you mean \"trim\"");
        assertThatThrownBy(() -> accuracy("id,v\n1,a\n", "id,v\n1,a\n", "map: {w: {a: b}}"))
                .hasMessageContaining("no column \"w\"");
    }
}
