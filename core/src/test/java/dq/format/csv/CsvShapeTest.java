package dq.format.csv;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import org.junit.jupiter.api.Test;

/** The keys that give a CSV its shape, in place of the file's own. */
class CsvShapeTest extends InWorkspace {
    private JsonNode measure(String csv, String keys, String measure) {
        return work.file("s.csv", csv).measure("{from: s.csv, delimiter: ',', skip: 0, " + keys + "}", measure);
    }

    @Test
    void paddingKeepsShortLongAndEmptyRows() {
        JsonNode found = measure("a,b\n1\n1,2,3\n,\n\n4,5\n", "ragged: pad", "type: completeness");
        assertThat(metrics(found, "total columns.a columns.b")).isEqualTo("4 1 2");
    }

    @Test
    void columnsReplaceTheHeaderOrStandForIt() {
        assertThat(metrics(measure("a,b\n1,\n", "columns: [x, y]", "type: completeness"), "total columns.y"))
                .isEqualTo("1 1");
        assertThat(metrics(
                        measure("a,b\n1,\n", "columns: [x, y], header: false", "type: completeness"),
                        "total columns.y"))
                .isEqualTo("2 1");
        assertThat(metrics(measure("", "columns: [x, y], header: false", "type: completeness"), "total columns.y"))
                .isEqualTo("0 0");
    }

    @Test
    void anEscapeCountsOnlyInsideQuotes() {
        measure("a,b,c\n\"x\\\",\\\\\",y\\,\n", "quote: '\"', escape: \\ ", "type: completeness");
        assertThat(pick(work.badRecords("m").get(0), "record.a record.b")).isEqualTo("x\",\\ y\\");
    }

    @Test
    void withoutInferenceNumbersAreStrings() {
        assertThat(metrics(measure("a\n1\n1.0\n", "infer: most", "type: duplication"), "distinct"))
                .isEqualTo("1");
        assertThat(metrics(measure("a\n1\n1.0\n", "infer: none", "type: duplication"), "distinct"))
                .isEqualTo("2");
    }
}
