package dq.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
@Timeout(240)
class FewerRowsAndColumnsTest extends InWorkspace {
    /** Each condition, and how many of the six rows are fetched for it. MariaDB's equality also matches another case. */
    private static final String CONDITIONS = """
            id > 4 OR 2 > id                                     | 3
            NOT (id BETWEEN 2 AND 5) AND price IS NOT NULL       | 2
            id NOT IN (1, 2) AND length(name) > 3                | 4
            id = 1 OR length(name) > 3                           | 6
            price <= 0.1 + 0.2                                   | 3
            name <> 'pear'                                       | 4
            name < 'a'                                           | 2
            name = "o' OR 1=1 --"                                | 1
            day >= date_sub(current_date, 2)                     | 2
            day < '2026-02-26' AND at > '2026-02-24T00:30:00+01:00' | 2
            """;

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void pushDownFetchesFewerRowsAndMeasuresTheSameOnes(String kind) throws Exception {
        Database database = (kind.equals("postgres") ? Database.postgres() : Database.mariaDb())
                .execute("create table t (id int, price decimal(5,2), name varchar(20), day date, at timestamp)", """
                        insert into t values (1, 0.1, 'pear', '2026-02-23', '2026-02-23 00:00'), (2, 0.2, 'PEAR', '2026-02-24', '2026-02-24 00:00'),
                          (3, 0.3, 'Zoo', '2026-02-25', '2026-02-25 00:00'), (4, 0.4, 'o'' OR 1=1 --', '2026-02-26', '2026-02-26 00:00'),
                          (5, null, null, '2026-02-27', '2026-02-27 00:00'), (6, 0.6, 'fig', '2026-02-28', '2026-02-28 00:00')""");
        for (String line : CONDITIONS.lines().toList()) {
            String[] parts = line.split(" *\\| ", -1);
            String source =
                    "{from: '%s', table: t, where: '%s'".formatted(database.address(), parts[0].replace("'", "''"));
            JsonNode result = work.run(
                    "{sources: {all: %1$s}, pushed: %1$s, push-down: true}}, measures: [{type: accuracy, source: all, target: pushed, key: [id]}]}"
                            .formatted(source));
            assertThat(Workspace.pick(result, "status sources.pushed.rows"))
                    .as("%s: %s", line, result)
                    .isEqualTo("pass " + parts[1]);
            assertThat(result.toString().contains("push-down leaves")).as(line).isEqualTo(line.contains("length"));
        }
    }

    @Test
    void onlyBadRowsAreFetchedWhole() throws Exception {
        Database database = Database.postgres()
                .execute(
                        "create table t (shop text, id int, email text, photo text, primary key (shop, id))",
                        "insert into t select 'a', n, case when n > 6000 then 'x' end, 'p' || n from generate_series(1, 7000) n");
        String rules =
                "{history: h.db, sources: {s: {from: '%s', table: t}}, measures: [{type: completeness, columns: [email]%s}]}";
        work.run(rules.formatted(database.address(), ""));
        assertThat(work.badRecords("completeness"))
                .hasSize(6000)
                .allMatch(bad -> Workspace.pick(bad, "record.photo").equals("p" + Workspace.pick(bad, "record.id")));

        // Reading the column photo now fails, so only a run that leaves it out can pass.
        String file = "jdbc:sqlite:" + work.path("t.db");
        try (Connection connection = DriverManager.getConnection(file);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(
                    "create table t (id integer primary key, email text); insert into t values (1, null), (2, 'x');"
                            + " alter table t add column photo text as (abs(-9223372036854775807 - id / id))");
        }
        assertThat(Workspace.pick(work.run(rules.formatted(file, ", where: id = 2")), "status warnings"))
                .isEqualTo("pass (absent)");
        assertThat(Workspace.pick(work.run(rules.formatted(file, "")), "status warnings"))
                .contains("fail", "bad records have only the columns in use");
    }
}
