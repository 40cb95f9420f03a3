package dq.format.csv;

import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvLocaleWarningsTest extends InWorkspace {
    private String warnings(String lines, String keys, String measure) {
        work.file("s.csv", lines.replace('~', '\n'));
        return pick(work.run("{sources: {s: {from: s.csv, %s}}, measures: [%s]}".formatted(keys, measure)), "warnings");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id;v~1;150,50~2;3           | 150,50     | decimal-separator     | decimal-separator: ','
            id,v~1,"1,500.25"~2,3       | 1,500.25   | decimal-separator     | decimal-separator: '.'
            id;v~1;1.500~2;30           | 1.500      | may group thousands   | decimal-separator: ','
            id,v~1,01/02/2026           | 01/02/2026 | d/M/yyyy\\" or \\"M/d | types: {v: {type: date, format: M/d/yyyy}}
            id,v~1,2026/01/31           | 2026/01/31 | read as a date        | types: {v: {type: date, format: yyyy/MM/dd}}
            id,v~1,31-Jan-2026          | 31-Jan     | read as a date        | types: {v: {type: date, format: d-MMM-yyyy}}
            id,v~1,1.2.26~2,13.2.26     | 1.2.26     | month: \\"d.M.yy\\""  | types: {v: string}
            """)
    void namesTheKeyThatSettlesALocalNotation(String lines, String cell, String words, String key) {
        String measure = "{type: sql, query: select v from s}";
        assertThat(warnings(lines, "", measure)).contains(cell, words);
        assertThat(warnings(lines, key, measure)).isEqualTo("(absent)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id;v~1;1.500~2;2.5
            id,v~1,1.500
            id;v~1;1,2,3
            id;v~1;1,5~2;pear~3;plum
            id,v~1,2026-01-02
            """)
    void saysNothingOfWhatHasOneReading(String lines) {
        assertThat(warnings(lines, "", "{type: completeness}")).isEqualTo("(absent)");
    }

    @Test
    void aSchemaWithAFormatSettlesItToo() {
        String lines = "v~01/02/2026";
        assertThat(warnings(lines, "", "{type: schema, columns: {v: date}}")).contains("order of day and month");
        assertThat(warnings(lines, "types: {v: date}", "{type: completeness}")).contains("order of day and month");
        assertThat(warnings(lines, "", "{type: schema, columns: {V: {type: date, format: dd/MM/yyyy}}}"))
                .isEqualTo("(absent)");
    }
}
