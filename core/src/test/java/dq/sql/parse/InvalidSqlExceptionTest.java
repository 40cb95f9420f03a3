package dq.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.UsageException;
import dq.Workspace;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SQL that is wrong, that cannot be translated, or that reaches beyond the job's sources. */
class InvalidSqlExceptionTest extends InWorkspace {
    @BeforeEach
    void write() {
        work.file("s.csv", "id,name\n1,Ann\n").file("other.csv", "secret\n424242\n");
    }

    private String rules(String query) {
        return "sources: {s: s.csv}\nmeasures:\n  - type: sql\n    query: |\n      %s\n"
                .formatted(query.replace("FOLDER", work.path("").toString()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT soundex(name) FROM s                               | the function soundex
            SELECT strlen(name) FROM s                                | the function strlen
            SELECT kurtosis(id) OVER () FROM s                        | the function kurtosis
            SELECT log(2, id) FROM s                                  | log with 2 arguments
            SELECT sha2(name, 512) FROM s                             | sha2 with 512 bits
            SELECT id & 1 FROM s                                      | "id & 1"
            SELECT cast(name AS binary) FROM s                        | the type binary
            SELECT date_format(now(), 'G') FROM s                     | G in the time pattern
            SELECT get_json_object(name, '$.a[*]') FROM s             | the JSON path "$.a[*]"
            SELECT now() - now()                                      | timestamp - timestamp
            SELECT name FROM s GROUP BY name WITH ROLLUP              | ROLLUP
            SELECT * FROM s NATURAL JOIN s                            | NATURAL JOIN
            SELECT * FROM s TABLESAMPLE (50 PERCENT)                  | TABLESAMPLE
            WITH RECURSIVE r AS (SELECT 1) SELECT * FROM r            | WITH RECURSIVE
            """)
    void whatIsNotTranslatedIsNamedWithItsLine(String query, String name) {
        assertThatThrownBy(() -> work.run(rules(query)))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("dq.yaml:4: ", name, "--engine spark");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT nmae FROM s                           | did you mean "name"?
            SELECT id FROM s a JOIN s b                  | "id" could mean more than one column
            SELECT name, count(*) FROM s                 | "name" is neither in GROUP BY
            SELECT id FROM s WHERE name                  | takes boolean, not string
            SELECT name RLIKE '(' FROM s                 | "(" is no regular expression
            SELECT 'open FROM s                          | never closed
            SELECT id FROM s WHERE                       | cannot read the SQL
            SELECT id, name AS id FROM s                 | two columns called "id"
            """)
    void aMistakeIsExplained(String query, String message) {
        assertThatThrownBy(() -> work.run(rules(query)))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("dq.yaml:4: ", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT * FROM read_csv('FOLDER/other.csv')                       | not the table function read_csv
            SELECT (SELECT max(secret) FROM read_text('FOLDER/other.csv'))   | not the table function read_text
            SELECT * FROM csv.`FOLDER/other.csv`                             | there is no table
            SELECT * FROM `FOLDER/other.csv`                                 | there is no table
            SELECT * FROM 'FOLDER/other.csv'                                 | dq.yaml:4
            SELECT * FROM r1                                                 | there is no table "r1"
            SELECT * FROM information_schema.tables                          | there is no table
            SELECT current_setting('temp_directory')                         | the function current_setting
            SELECT dq_spark('UPPER', name) FROM s                            | the function dq_spark
            COPY s TO 'FOLDER/out.csv'                                       | must be a query
            CREATE TABLE copied AS SELECT * FROM s                           | must be a query
            SELECT 1; COPY s TO 'FOLDER/out.csv'                             | one query
            SELECT * INTO copied FROM s                                      | INTO
            WITH gone AS (DELETE FROM s RETURNING id) SELECT * FROM gone     | dq.yaml:4
            """)
    void sqlReachesOnlyTheJobsSources(String query, String message) {
        assertThatThrownBy(() -> work.job(rules(query)))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aSourcesOwnSqlSeesNoOtherSource() {
        assertThatThrownBy(() -> work.job("""
                        sources: {s: {from: s.csv, where: "id IN (SELECT secret FROM o)"}, o: other.csv}
                        measures: [{type: profiling, source: s}]""")).hasMessageContaining("there is no table \"o\"");
    }

    @Test
    void namesAndStringsStayText() {
        work.file("s.csv", "\"a\"\"; DROP TABLE r1; --\"\n1\n");

        assertThat(Workspace.pick(
                        work.run(rules("SELECT `a\"; DROP TABLE r1; --` + 1 AS `n')`, \"') || #0 --\" AS t FROM s")),
                        "measures.0.metrics"))
                .isEqualTo("{\"n')\":2,\"t\":\"') || #0 --\"}");
    }
}
