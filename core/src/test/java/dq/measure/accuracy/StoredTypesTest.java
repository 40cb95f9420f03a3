package dq.measure.accuracy;

import static dq.Workspace.metrics;
import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types in a source's own schema decide which values are equal, in SQL and after {@code prepare} too. */
class StoredTypesTest extends InWorkspace {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT count(*) AS n FROM s a JOIN s b ON a.v = b.v                     | 3
            SELECT count(*) AS n FROM s a JOIN s b ON a.v <> b.v                    | 6
            SELECT count(DISTINCT v) AS n FROM s                                    | 3
            SELECT count(*) AS n FROM s WHERE v = '1.10'                            | 1
            SELECT count(*) AS n FROM s WHERE v IN (SELECT v FROM s WHERE id = 1)   | 1
            SELECT count(*) AS n FROM (SELECT v FROM s GROUP BY v HAVING v < 2)     | 2
            SELECT count(*) AS n FROM (SELECT DISTINCT v FROM s ORDER BY v)         | 3
            SELECT count(*) AS n FROM (SELECT v FROM s UNION SELECT v FROM s)       | 3
            SELECT max(c) AS n FROM (SELECT count(*) OVER (PARTITION BY v) c FROM s) | 1
            SELECT max(v) AS n FROM (SELECT v FROM s UNION SELECT v FROM s) WHERE v > '9' | 10.5
            SELECT count(*) AS n FROM s WHERE v = 1.1                               | 2
            SELECT count(*) AS n FROM s WHERE v > 10 AND v > '9'                    | 1
            SELECT max(v) AS n FROM s                                               | 10.5
            """)
    void sqlTellsStoredTextsApartAndStillCalculatesWithThem(String query, String answer) throws SQLException {
        work.parquet("s.parquet", "SELECT * FROM (VALUES (1, '1.10'), (2, '1.1'), (3, '10.5')) t(id, v)");
        assertThat(metrics(work.measure("s.parquet", "type: sql, query: \"" + query + "\""), "n"))
                .isEqualTo(answer);
    }

    @Test
    void aSchemasValuesAreVerbatimForStoredText() throws SQLException {
        work.parquet("s.parquet", "SELECT unnest(['1.10', '1.1']) AS v");
        assertThat(metrics(work.measure("s.parquet", "type: schema, columns: {v: {values: ['1.1']}}"), "bad"))
                .isEqualTo("1");
    }

    @Test
    void aColumnThatPrepareHandsOnKeepsItsStoredType() throws SQLException {
        work.parquet(
                "a.parquet", "SELECT 1 AS id, '1.10' AS v, true AS b, 1e-7::DOUBLE AS d, '{\"k\":null}'::JSON AS j");
        work.parquet("b.parquet", "SELECT 1 AS id, '1.1' AS v, 't' AS b, '1e-07' AS d, '{}'::JSON AS j");
        String prepared = "{from: %s.parquet, prepare: SELECT * FROM this}";
        assertThat(metrics(
                        work.compare(prepared.formatted("a"), prepared.formatted("b"), "type: accuracy, key: [id]"),
                        "changedColumns"))
                .isEqualTo("{\"v\":1,\"b\":0,\"d\":0,\"j\":1}");
    }

    @Test
    void aDeclaredIntegerIsExactBesideAStoredDouble() throws SQLException {
        work.parquet("a.parquet", "SELECT 1234567890123456789 AS id");
        work.parquet("b.parquet", "SELECT 1234567890123456789::DOUBLE AS id");
        assertThat(metrics(
                        work.compare(
                                "{from: a.parquet, types: {id: bigint}}", "b.parquet", "type: accuracy, key: [id]"),
                        "matched"))
                .isEqualTo("0");
    }

    @Test
    void jsonsNullIsNullInSql() throws SQLException {
        work.parquet("s.parquet", "SELECT unnest(['[\"a\"]', 'null', '[\"b\"]'])::JSON AS tags");
        assertThat(metrics(
                        work.measure(
                                "s.parquet",
                                "type: sql, query: \"SELECT count(*) AS n FROM s WHERE array_contains(tags, 'a')\""),
                        "n"))
                .isEqualTo("1");
    }
}
