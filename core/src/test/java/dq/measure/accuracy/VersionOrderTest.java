package dq.measure.accuracy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.UsageException;
import dq.Workspace;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionOrderTest extends InWorkspace {
    /** Each word is a row: its letter is the key, and its digit the value. */
    private static String csv(String rows) {
        return Stream.of(rows.split(" ", -1))
                .map(row -> row.charAt(0) + "," + row.charAt(1))
                .collect(joining("\n", "id,v\n", "\n"));
    }

    @ParameterizedTest
    @CsvSource({
        "a1 b1 a2 b2, b1 b2 a1 a2, 0",
        "a1 b1 a2 b2, b1 a2 b2 a1, 1",
        "a1 a2 a3 b1 b2, a3 a2 a1 b2 b1, 2",
        "a1 a2 a1, a1 a1 a2, 1",
        "a1 a2 a1, a2 a1, 0",
        "a1 a2 a3, a1 a3, 0",
        "a1 a2 a3, a3 a1, 1"
    })
    void countsTheKeysWhoseVersionsAreInAnotherOrder(String source, String target, String reordered) {
        work.file("s.csv", csv(source)).file("t.csv", csv(target));
        JsonNode measure =
                work.compare("s.csv", "t.csv", "type: accuracy, key: [id], ordered: true, tolerance: {v: 0.1}");
        assertThat(Workspace.metrics(measure, "reordered")).isEqualTo(reordered);
        assertThat(work.badRecords("m"))
                .filteredOn(bad -> bad.get("reason").asText().equals("reordered"))
                .hasSize(Integer.parseInt(reordered));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ordered: true | needs a key
            settle: 1s | needs a key
            tombstones: compare | only between two topics
            settle: 1s, condition: source.id = target.id | cannot go with condition
            """)
    void refusesKeysThatCouldDoNothing(String keys, String complaint) {
        assertThatThrownBy(() -> work.compare("s.csv", "t.csv", "type: accuracy, " + keys))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(complaint);
    }
}
