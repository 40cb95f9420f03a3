package dq.format.csv;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvNumbersTest extends InWorkspace {
    private JsonNode profile(String source) {
        return work.run("{sources: {s: %s}, measures: [{type: profiling, by: [id], fail: columns.amount.max > 100}]}"
                .formatted(source));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            , | -2,50 | -2.50
            , | ,5 | 0.5
            , | 1.500 | 1500
            , | 1.234.567,8 | 1234567.8
            , | 1 500,25 | 1500.25
            , | 1,5E+3 | 1.5E+3
            , | 0.500 | 0.500
            , | 01.02.2026 | 01.02.2026
            , | 192.168.100.200 | 192.168.100.200
            , | 1,2,3 | 1,2,3
            . | 1,50,000.25 | 150000.25
            . | 1'500 | 1500
            . | ` 007 ` | 007
            . | 2,5 | 2,5
            . | - | -
            """)
    void rewritesOnlyNumbers(char separator, String cell, String plain) {
        assertThat(new CsvNumbers(separator).plain(cell)).isEqualTo(plain);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id, amount/1, 5/2, 500         | . | 2 values like " 5"      | 505
            id,amount/1,5/2,"1,500.00"     | . | 1 value like "1,500.00" | 1505
            id;amount/1;2,5/2;1.500,25/3;x | , | 2 values like "1.500,25" | 1502.75
            """)
    void profilingWarnsUntilTheKeyIsGiven(String lines, String separator, String warning, String sum) {
        work.file("s.csv", lines.replace('/', '\n'));
        String rules =
                "{sources: {s: %s}, measures: [{type: profiling, columns: [amount], by: [id], fail: columns.amount.max > 100}]}";
        JsonNode unaided = work.run(rules.formatted("s.csv"));
        assertThat(unaided.get("warnings"))
                .anySatisfy(said -> assertThat(said.asText()).contains("\"amount\"", warning, "decimal-separator"));
        assertThat(pick(
                        work.run(rules.formatted("{from: s.csv, decimal-separator: '" + separator + "'}")),
                        "status measures.0.metrics.columns.amount.sum warnings.0"))
                .isEqualTo("fail " + sum + " (absent)");
    }

    @Test
    void profilingWarnsOfNumbersOutsideTheirTypeButNotOfText() {
        work.file("s.csv", "id,amount,day\n1,500.5,01.02.2026\n2,\"1,5\",2026-01-02\n");
        assertThat(pick(profile("{from: s.csv, types: {amount: string}}"), "warnings.0 warnings.1"))
                .isEqualTo("profiling: columns.amount.max has no value, so its threshold was not checked (absent)");
        work.file("s.csv", "id,amount\n1,500.5\n2,1\n");
        assertThat(pick(profile("{from: s.csv, types: {amount: int}}"), "warnings.0"))
                .contains("1 value like \"500.5\"", "types says int");
    }

    @Test
    void aDeclaredStringKeepsItsText() {
        work.file("s.csv", "Code;n\n1.500;1.500\n");
        assertThat(metrics(
                        work.measure("{from: s.csv, decimal-separator: ',', types: {code: string}}", "type: profiling"),
                        "columns.Code.top.0.value columns.n.max"))
                .isEqualTo("1.500 1500");
    }

    @Test
    void aDecimalCommaDoesNotSplitASingleColumn() {
        work.file("s.csv", "n\n1,5\n2,5\n");
        assertThat(metrics(work.measure("{from: s.csv, decimal-separator: ','}", "type: profiling"), "columns.n.sum"))
                .isEqualTo("4");
    }

    @Test
    void refusesAnotherSeparatorOrFormat() {
        assertThatThrownBy(() -> profile("{from: s.csv, decimal-separator: ';'}"))
                .hasMessageContaining("not \";\"");
        assertThatThrownBy(() -> profile("{from: s.json, decimal-separator: ','}"))
                .hasMessageContaining("goes with format: csv");
    }

    @Test
    void profilingWarnsOfNegativesAsInAccounts() {
        work.file("s.csv", "id,amount\n1,(7.5)\n2,7.5-\n3,1\n");
        assertThat(pick(profile("s.csv"), "warnings.0")).contains("leave out 2 values like \"(7.5)\"");
    }
}
