package dq.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.InShell;
import dq.cli.Shell;
import dq.cli.SparkDriver;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is Spark's alone: the SQL that it adds, and what it refuses. */
@Tag("servers")
@ExtendWith(LocalSpark.class)
class SparkRulesTest extends InShell {
    private Shell.Ran query(String sql) throws IOException {
        shell.file("s.csv", "id,name\n1,ab\n2,cd\n")
                .file("dq.yaml", "sources: {s: s.csv}\nmeasures:\n  - type: sql\n    query: >\n      " + sql);
        return shell.dq("measure --engine spark --format json");
    }

    @Test
    void runsSqlThatTheEmbeddedEngineRefuses() throws IOException {
        assertThat(query("SELECT max(reverse(name)) AS last, map('n', count(*)) AS m FROM s")
                        .each("m.last m.m.n"))
                .containsExactly("dc 2");
        assertThat(shell.dq("measure").err()).contains("reverse", "--engine spark");
    }

    @Test
    void sqlMeansWhatItDoesOnTheEmbeddedEngine() throws IOException {
        assertThat(query("SELECT count(CAST(name AS int)) AS casts, count(id / 0) AS quotients,"
                                + " max(timestamp_seconds(id)) AS last FROM s")
                        .each("m.casts m.quotients m.last"))
                .containsExactly("0 0 1970-01-01T00:00:02Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT reverse(nmae) FROM s                           | did you mean "name"
            SELECT reverse(name) FROM other                       | there is no table "other"
            SELECT * FROM csv.`s.csv`                             | there is no table
            SELECT * FROM python_worker_logs()                    | this table or table function is not allowed
            SELECT reflect('java.lang.System', 'getenv', 'HOME')  | a call of a Java method is not allowed
            SELECT (SELECT try_reflect('java.lang.Math', 'random')) | a call of a Java method is not allowed
            SELECT TRANSFORM(id) USING 'cat' FROM s               | TRANSFORM … USING is not allowed
            CREATE TABLE x USING csv AS SELECT 1                  | Syntax error
            """)
    void sqlReachesNothingButTheSources(String sql, String complaint) throws IOException {
        Shell.Ran ran = query(sql);
        assertThat(ran.err()).contains("dq.yaml:4: ", complaint);
        assertThat(ran.exit()).isEqualTo(2);
    }

    @Test
    void standardInputIsRefusedByName() {
        Shell.Ran ran = shell.pipe("{}", "measure - --check '{type: profiling}' --engine spark");
        assertThat(ran.err()).contains("is standard input, which Spark's executors cannot read");
        assertThat(ran.exit()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            env.json dq.json --once   | --env env.json --config dq.json --once
            measure --config dq.yaml  | --config dq.yaml
            --config dq.yaml          | --config dq.yaml
            s.csv --check x           | s.csv --check x
            """)
    void theJarTakesGriffinsArgumentsOrDqs(String given, String meant) {
        assertThat(String.join(" ", SparkDriver.command(List.of(given.split(" ")))))
                .isEqualTo("measure --engine spark " + meant);
    }
}
