package dq.measure.row;

import static dq.Workspace.metrics;
import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EveryElementTest extends InWorkspace {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a[*].n      | {"a":"oops"}                                            | 1
            a[*].n      | {"a":{"n":"x"}} {"a":{"n":1}} {"a":[{"n":1}]}           | 2
            a[*].n      | {"a":"[]"} {"a":[{"other":1}]}                          | 1
            a[*].n      | {"a":null} {} {"a":[]} {"a":[{}]} {"a":[{"n":1}]}       | 0
            a[*].n      | {"a":1,"a":[{"n":1}]}                                   | 0
            a[*]        | {"a":5} {"a":[5]}                                       | 1
            o.a[*].b[*] | {"o":{"a":[{"b":[1]},{"b":2}]}} {"o":{"a":[{"b":[1]}]}} | 1
            a[*].b[*].n | {"a":[{}]} {"a":false}                                  | 1
            """)
    void aValueThatIsNoArrayDoesNotConform(String path, String records, String bad) {
        work.file("s.jsonl", records.replace(' ', '\n'));
        assertThat(metrics(work.measure("s.jsonl", "type: schema, columns: {'" + path + "': int}"), "bad"))
                .isEqualTo(bad);
    }

    @Test
    void samplesSayWhatIsWrong() {
        work.file("s.jsonl", "{}\n{\"a\":[{\"n\":1},{}]}\n{\"a\":7}\n");
        assertThat(complaints("type: completeness, columns: ['a[*].n']"))
                .containsExactly(
                        "a[*].n is missing",
                        "a[*].n is missing from an element",
                        "a[*].n meets a value that is not an array");
        work.file("s.jsonl", "{\"a\":[{\"n\":\"x\"},{}]}\n");
        assertThat(complaints("type: schema, columns: {'a[*].n': int}"))
                .containsExactly("a[*].n: one of [\"x\"] is not an int");
    }

    private Stream<String> complaints(String keys) {
        return work
                .result("{sources: {s: s.jsonl}, measures: [{" + keys + "}]}")
                .measures()
                .get(0)
                .samples()
                .lines()
                .stream()
                .map(line -> line.substring(line.indexOf("a[*]")));
    }
}
