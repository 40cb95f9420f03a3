package dq.connector.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Outcome;
import dq.RunException;
import dq.Servers;
import dq.Workspace;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
@Timeout(240)
class DatabaseSourceTest extends InWorkspace {
    private String address;

    private Database open(String kind) throws Exception {
        Database database = kind.equals("postgres") ? Database.postgres() : Database.mariaDb();
        address = database.address();
        return database;
    }

    private Outcome count(String keys) {
        return Outcome.of(
                work,
                "{sources: {s: {from: '%s', %s}}, measures: [{type: completeness}]}".formatted(address, keys),
                Workspace.NOW);
    }

    private void assertEquals(String json) {
        JsonNode measure = work.file("t.jsonl", json)
                .compare("{from: '%s', table: t}".formatted(address), "t.jsonl", "type: accuracy, key: [id]");
        assertThat(Workspace.pick(measure, "status metrics.total metrics.bad"))
                .as(measure.toString())
                .isEqualTo("pass 2 0");
    }

    @Test
    void postgresValuesAreExact() throws Exception {
        open("postgres")
                .execute(
                        "create table t (id bigint, price numeric(30,10), share real, ok boolean, day date, doc jsonb, tags int[], code char(3), raw bytea, u uuid)",
                        "insert into t values (9007199254740993, 12345678901234567890.0000000001, 0.1, true, '1582-10-10', '{\"b\": 1, \"a\": [2]}', '{1,null}', '007', 'abc', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11')",
                        "insert into t (id, price, day) values (2, 'NaN', 'infinity')");
        assertEquals("""
                {"id":9007199254740993,"price":"12345678901234567890.0000000001","share":0.1,"ok":true,"day":"1582-10-10","doc":{"a":[2],"b":1},"tags":[1,null],"code":"007","raw":"abc","u":"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"}
                {"id":2,"price":"NaN","day":"infinity"}
                """);
    }

    @Test
    void mariaDbValuesAreExact() throws Exception {
        open("mariadb")
                .execute(
                        "create table t (id bigint unsigned, price decimal(30,10), flag tinyint(1), day date, span time, name text)",
                        "insert into t values (18446744073709551615, 12345678901234567890.0000000001, 2, '1582-10-10', '100:00:00', 'Ä🍐')",
                        "insert into t (id, day) values (2, '0000-00-00')");
        assertEquals("""
                {"id":18446744073709551615,"price":"12345678901234567890.0000000001","flag":2,"day":"1582-10-10","span":"100:00:00","name":"Ä🍐"}
                {"id":2,"day":"0000-00-00"}
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aRuleCannotWrite(String kind) throws Exception {
        open(kind).execute("create table t (n int)", "insert into t values (1), (2)");
        for (String keys : List.of(
                "query: delete from t returning n",
                "table: 't; drop table t'",
                "query: 'select 1; commit; drop table t'",
                "query: drop table t")) {
            assertThat(count(keys).failure()).as(keys).containsInstanceOf(RunException.class);
        }
        assertThat(count("query: 'select n from t where n > 0;'").pick("measures.0.metrics.total"))
                .isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void aFailureNamesTheAddressAndNeverThePassword(String kind) throws Exception {
        Database database = open(kind);
        String down = database.address().replaceFirst(":\\d+/", ":" + Servers.freePort() + "/");
        String wrong = database.url().replace("//", "//" + Database.USER + ":" + Database.PASSWORD + "-2@");
        for (String each : List.of(database.address(), down, wrong)) {
            address = each;
            Outcome outcome = count("table: absent");
            assertThat(outcome.json() + outcome.failed(RunException.class))
                    .contains("table absent at jdbc:", "127.0.0.1:")
                    .doesNotContain(Database.PASSWORD);
        }
    }
}
