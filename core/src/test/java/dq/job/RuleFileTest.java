package dq.job;

import static dq.Workspace.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Outcome;
import dq.UsageException;
import dq.Workspace;
import dq.config.Variables;
import dq.connector.jdbc.Database;
import dq.connector.jdbc.JdbcLogin;
import dq.io.Address;
import dq.measure.MeasureConfig;
import dq.result.Labels;
import dq.result.Result;
import dq.result.ResultJson;
import dq.result.StoredResult;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleFileTest extends InWorkspace {
    private RuleFile read(String rules) {
        return RuleFile.read(
                work.file("dq.yaml", rules).path("dq.yaml"),
                RuleFile.Settings.of(new Variables(Map.of("SECRET", "hunter2"), Map.of())));
    }

    @Test
    void includedFilesMergeOnceAndKeepTheirOwnFolder() {
        work.file(
                        "shared/base.yaml",
                        "{name: base, owner: platform, tags: [core], sources: {a: a.csv, b: gone.csv}, measures: [{type: volume, source: '*'}]}")
                .file("shared/left.yaml", "{include: base.yaml, x-unset: '${NOWHERE}'}")
                .file("shared/a.csv", "id\n1\n")
                .file("b.csv", "id\n1\n2\n");

        JsonNode result = work.run("""
include: [shared/left.yaml, shared/base.yaml]
x-shared: &mine {owner: sales, tags: [daily], description: Ids differ}
sources: {b: b.csv}
measures: [{<<: *mine, type: duplication, source: [b]}]
""");

        assertThat(pick(result, "job owner tags")).isEqualTo("dq platform [\"core\"]");
        assertThat(result.get("measures"))
                .map(measure -> pick(measure, "name source metrics.total owner tags description"))
                .containsExactly(
                        "volume.a a 1 platform [\"core\"] (absent)",
                        "volume.b b 2 platform [\"core\"] (absent)",
                        "duplication.b b 2 sales [\"core\",\"daily\"] Ids differ");
    }

    @Test
    void labelsSurviveTheHistory() {
        Result result = work.file("s.csv", "id\n1\n")
                .result("{owner: o, description: d, sources: {s: s.csv}, measures: [{type: volume, tags: t}]}");

        Result stored = new StoredResult(ResultJson.of(result), StoredResult.NO_DETAILS).read();

        assertThat(stored.labels()).isEqualTo(new Labels("d", "o", List.of()));
        assertThat(stored.measures().get(0).labels()).isEqualTo(new Labels("", "o", List.of("t")));
        assertThat(stored.measures().get(0).source()).isEqualTo("s");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
include: loop.yaml                | loop.yaml:2: the includes form a cycle
include: gone.yaml                | dq.yaml:1: there is no file
include: typo.yaml                | typo.yaml:3: unknown measure type "volum"
include: [h1.yaml, h2.yaml]       | h2.yaml:1: "history" is also in
includes: h1.yaml                 | did you mean "include"?
for-each: [a, b]                  | dq.yaml:1: for-each must hold keys
for-each: {a: [1], b: [2]}        | takes one variable
for-each: {a: []}                 | empty list
for-each: {a: [x, x]}             | has "x" twice
for-each: {a: {from: a.csv}}      | a jdbc: address
""")
    void aMistakePointsToTheLineThatWasWritten(String first, String message) {
        work.file("loop.yaml", "\ninclude: dq.yaml")
                .file("typo.yaml", "\nmeasures:\n- type: volum")
                .file("h1.yaml", "history: 1.db")
                .file("h2.yaml", "history: 2.db");

        assertThatThrownBy(() -> read(first + "\nsources: {s: s.csv}\nmeasures: [{type: volume}]")
                        .jobs()
                        .forEach(file -> file.job(Workspace.NOW)))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aStarLeavesOutTheTarget() {
        assertThat(work.job(
                                "{sources: {a: a, b: b, c: c}, measures: [{type: reference, source: '*', target: b, key: [id]}]}")
                        .checks())
                .map(MeasureConfig::name)
                .containsExactly("reference.a", "reference.c");
    }

    @Test
    void theExpandedTextIsTheSameJobAndShowsNoSecret() {
        List<RuleFile> jobs = read("""
for-each: {t: [a, "$${SECRET}"]}
sources: {x: "${t}.csv", y: "${SECRET}.csv"}
measures: [{type: accuracy, source: "*", target: y, key: [id], map: {id: {N/A: }}}]
""").jobs();

        assertThat(jobs).map(RuleFile::name).containsExactly("dq.a", "dq.${SECRET}");
        assertThat(jobs.get(0).text())
                .contains("x: a.csv", "${SECRET}.csv", "name: accuracy.x")
                .doesNotContain("hunter2", "for-each");
        assertThat(read(jobs.get(1).text()).job(Workspace.NOW).sources())
                .map(source -> work.folder()
                        .relativize(Path.of(source.address().toString()))
                        .toString())
                .containsExactly("${SECRET}.csv", "hunter2.csv");
    }

    private void checkTheCatalogue(String address, String pattern, String quote) throws SQLException {
        try (Connection connection = new JdbcLogin(new Address.Database(address), Map.of()).connect();
                Statement statement = connection.createStatement()) {
            for (String sql : List.of(
                    "create table 'Odd.Name' (b int, a int, v int, primary key (a, b))",
                    "insert into 'Odd.Name' values (1, 1, 1), (2, 1, 1)",
                    "create table heap (v int)",
                    "insert into heap values (1)",
                    "create table skipped (v int)",
                    "create view seen as select * from heap")) {
                statement.execute(sql.replace("'", quote));
            }
        }
        List<RuleFile> jobs = read("""
for-each: {t: {from: '%1$s', tables: '%2$s', exclude: skip*}}
sources: {s: {from: '%1$s', table: '${t}'}}
measures: [{type: duplication, primary-key: true}, {type: volume, description: '${t.name}'}]
""".formatted(address, pattern)).jobs();

        assertThat(jobs)
                .map(file -> pick(
                        Workspace.parse(Outcome.of(file.job(Workspace.NOW), Workspace.NOW, false)
                                .json()),
                        "measures.1.description measures.1.status measures.0.status measures.0.metrics.distinct"))
                .containsExactly("Odd.Name pass pass 2", "heap pass error (absent)");
        assertThatThrownBy(() -> read("for-each: {t: {from: '%s', tables: 'none*'}}".formatted(address))
                        .jobs())
                .hasMessageContainingAll("no table", "heap")
                .hasMessageNotContaining(Database.PASSWORD);
    }

    @Test
    void asksSqliteForItsTablesAndKeys() throws SQLException {
        checkTheCatalogue("jdbc:sqlite:" + work.path("shop.db"), "*", "\"");
    }

    @Test
    @Tag("servers")
    void asksServersForTheirTablesAndKeys() throws Exception {
        checkTheCatalogue(
                Database.postgres()
                        .execute("create schema other", "create table other.heap (v int primary key)")
                        .address(),
                "public.*",
                "\"");
        checkTheCatalogue(Database.postgres().address(), "*", "\"");
        checkTheCatalogue(Database.mariaDb().address(), "*", "`");
        Database named = Database.mariaDb();
        checkTheCatalogue(named.address(), named.url().replaceFirst(".*/", "") + ".*", "`");
    }

    @Test
    void anIncludedMeasureKeepsItsFilesOwner() {
        work.file("s.csv", "n\n1\n").file("shared.yaml", "{owner: platform, measures: [{type: volume}]}");
        assertThat(Workspace.pick(
                        work.run(
                                "{include: shared.yaml, owner: shop, sources: {s: s.csv}, measures: [{type: completeness}]}"),
                        "measures.0.owner measures.1.owner"))
                .isEqualTo("platform shop");
    }
}
