package dq.connector.file;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ParquetNumbersTest extends InWorkspace {
    @Test
    void aDecimalWithoutWholeDigitsHasItsZero() throws SQLException {
        work.parquet("s.parquet", "SELECT unnest([0.5, -0.05, 0])::DECIMAL(2, 2) AS d");
        work.file("t.csv", "d\n0.5\n-0.05\n0\n");
        assertThat(metrics(work.compare("s.parquet", "t.csv", "type: accuracy"), "matched"))
                .isEqualTo("3");
    }

    @Test
    void nestedDecimalsKeepEveryDigit() throws SQLException {
        work.parquet("s.parquet", """
                SELECT {d: d, x: 1.5::DOUBLE} AS o, [d] AS l
                FROM (SELECT 12345678901234567.00::DECIMAL(38, 2) + (range % 20000) * 0.01 AS d FROM range(20001))""");
        for (String column : new String[] {"o", "o.d", "l", "'l[0]'"}) {
            assertThat(metrics(
                            work.measure("s.parquet", "type: duplication, columns: [" + column + "]"),
                            "total duplicate"))
                    .as(column)
                    .isEqualTo("20001 1");
        }
    }

    @Test
    void nestedNumbersEqualTheirJson() throws SQLException {
        work.parquet("s.parquet", """
                SELECT 1 AS id, NULL::INT[] AS none, '{"a":\n 1.50}'::JSON AS j, MAP {'k': 2.50} AS m, [0.1::FLOAT, NULL] AS l,
                       {a: -0.5::DECIMAL(38, 38), b: 5::DECIMAL(5, 0), "FLOAT": 0.1::FLOAT, "DECIMAL(1,1) $": 'a ".5" NaN',
                        n: 'NaN'::DOUBLE, e: 1e-7::DOUBLE} AS o""");
        work.file("t.jsonl", """
                {"id":1,"none":null,"j":{"a":1.5},"m":{"k":2.5},"l":[0.1,null],\
                "o":{"a":-0.5,"b":5,"FLOAT":0.1,"DECIMAL(1,1) $":"a \\".5\\" NaN","n":"NaN","e":1e-7}}""");
        assertThat(pick(work.compare("s.parquet", "t.jsonl", "type: accuracy, key: [id]"), "status metrics.matched"))
                .isEqualTo("pass 1");
        assertThat(metrics(work.measure("s.parquet", "type: schema, columns: {o.b: int}"), "conforming"))
                .isEqualTo("1");
    }

    /** The file has the times t, n and o, and w, a DECIMAL(76, 0). */
    @Test
    void decimalsThatOnlyADoubleWouldHoldAreRefusedIfARuleNeedsThem() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("wide-decimal.parquet")) {
            work.file("w.parquet", in.readAllBytes());
        }
        assertThatThrownBy(() -> work.measure("w.parquet", "type: duplication, columns: [w]"))
                .hasMessageContaining("\"w\" has decimals of over 38 digits");
        assertThat(work.measure("w.parquet", "type: duplication, columns: [t]")
                        .get("status")
                        .asText())
                .isEqualTo("pass");
    }
}
