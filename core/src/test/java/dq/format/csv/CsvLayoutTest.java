package dq.format.csv;

import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rule names no column, so the file alone must tell. In the tables a slash is a line break. */
class CsvLayoutTest extends InWorkspace {
    private static final String COUNTS = "sources.s.rows sources.s.malformed";

    private JsonNode read(String source) {
        return work.run("{sources: {s: %s}, measures: [{type: completeness}]}".formatted(source));
    }

    private JsonNode readCsv(String lines) {
        work.file("s.csv", lines.replace('/', '\n') + "\n");
        return read("s.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id,name/1,'t Hooft/2,x/2,x/3,Jones'/4,'a' | 5 0
            id;name/1;'t Hooft/2;x/2;x/3;Jones'/4;'a' | 5 0
            id,name/1,'t Hooft/2/2,x/3,Jones'/4,'a'   | 4 1
            id,name/1,'a,b'/2,'c'                     | 2 0
            id,name/1,'a/b'/2,c                       | 2 0
            'id','name'/1,'a/b,c'/2,'d'               | 2 0
            """)
    void tellsApostrophesFromQuotes(String lines, String counts) {
        assertThat(pick(readCsv(lines), COUNTS)).isEqualTo(counts);
    }

    @Test
    void warnsOfAQuotedCellThatHoldsWholeRows() {
        work.file("s.tsv", "id\tname\n1\t\"a\n2\tb\n2\tb\n3\t5\"\n");
        assertThat(pick(read("s.tsv"), "warnings.0")).contains("row 1 is 4 lines", "quote: ''");
        assertThat(pick(read("{from: s.tsv, quote: ''}"), COUNTS + " warnings.0"))
                .isEqualTo("4 0 (absent)");
        assertThat(pick(read("{from: s.tsv, quote: '\"'}"), COUNTS + " warnings.0"))
                .isEqualTo("1 0 (absent)");
        assertThat(pick(readCsv("id,\"name/1,5\"/2,b"), "warnings.0")).contains("the header is 2 lines");
        assertThat(pick(readCsv("id,name/1,\"a/b\""), COUNTS + " warnings.0")).isEqualTo("1 0 (absent)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id,name/1,,x,y/2,b,x,y/3,c,x,z           | 0 3
            id,name/1,a,,/1,a,,/3,c,,                | 0 3
            id,/1,x/1,x                              | 2 0
            customer id,/1,x/2,y                     | 2 0
            name/Doe, Jane/Doe, Jane/Smith, John     | 0 3
            full name/Doe, Jane/Lee, Ann/Smith, John | 0 3
            name/Doe,Jane/Lee,Ann/Smith,John         | 0 3
            """)
    void keepsANarrowHeaderAboveData(String lines, String counts) {
        JsonNode result = readCsv(lines);
        assertThat(pick(result, COUNTS)).isEqualTo(counts);
        assertThat(pick(result, "warnings")).doesNotContain("for a title");
    }

    @Test
    void namesTheSkipKeyWhereOnlyTheUserCanTell() {
        assertThat(pick(readCsv("People/name;city/Ann;Rome/Bo;Oslo"), "warnings"))
                .contains("for the header", "skip");
        assertThat(pick(read("{from: s.csv, skip: 1}"), COUNTS + " measures.0.metrics.columns.city"))
                .isEqualTo("2 0 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Stock/id,name/1,a/2,b
            Stock,/id,name/1,a/2,b
            Stock/id; name/1; a/2; b
            People//name,city/Ann,Rome/Bo,Oslo
            People we know/name,city/Ann,Rome/Bo,Oslo
            Growth/land,2024,2025/FR,1.5,2/IT,1,0.5
            Made,today/id,a,b,c/1,x,y,z/2,x,y,z
            """)
    void findsATitle(String lines) {
        JsonNode result = readCsv(lines);
        assertThat(pick(result, COUNTS)).isEqualTo("2 0");
        assertThat(pick(result, "warnings.0")).contains("for a title");
    }
}
