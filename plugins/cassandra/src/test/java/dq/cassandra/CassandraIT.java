package dq.cassandra;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Servers;
import dq.cli.Bash;
import dq.cli.ConnectorContract;
import dq.cli.FilePlaces;
import dq.cli.InShell;
import dq.cli.Installed;
import dq.cli.Shell;
import dq.cli.TypeMatrix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class CassandraIT extends InShell {
    private static final String LOGIN = "user: cassandra, password: cassandra";
    private static Cassandra cassandra;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        cassandra = new Cassandra(folder);
        cassandra.execute(
                "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
                "CREATE TABLE shop.fruit (id int PRIMARY KEY, name text)");
        for (int id = 1; id <= 25; id++) {
            cassandra.execute(
                    "INSERT INTO shop.fruit (id, name) VALUES (%s, %s)".formatted(id, id % 5 == 0 ? "null" : "'a'"));
        }
    }

    @AfterAll
    static void stop() {
        cassandra.close();
    }

    private static String address(String table) {
        return "cassandra://127.0.0.1:" + cassandra.port + "/" + table;
    }

    private Shell.Ran measure(String address, String properties) throws IOException {
        return shell.file("dq.yaml", """
                        sources: {t: {from: "%s", properties: {%s}}}
                        measures: [{type: completeness, columns: [name]}]
                        """.formatted(address, properties)).dq("measure --format json");
    }

    @Test
    void readsEveryPageWithALoginInTheAddress() throws IOException {
        Shell.Ran ran =
                measure(address("Shop.Fruit").replace("//", "//cassandra:c%61ssandra@"), "basic.request.page-size: 4");
        assertThat(ran.each("m.total m.bad")).as(ran.err()).containsExactly("25 5");
    }

    @Test
    void keepsValuesExact() throws IOException {
        cassandra.execute("CREATE TYPE shop.box (price decimal, tags list<text>)", """
                CREATE TABLE shop."Typed" (id varint PRIMARY KEY, "Odd ""name" decimal, at timestamp, day date, ip inet, weight float,
                  boxes map<text, frozen<box>>, pair tuple<int, text>, none set<int>)""", """
                INSERT INTO shop."Typed" (id, "Odd ""name", at, day, ip, weight, boxes, pair) VALUES (123456789012345678901234567890,
                  0.1234567890123456789012345, '2026-01-31T08:00:00.001Z', '2026-01-31', '10.0.0.1', 0.1, {'a': {price: 1.25}}, (1, null))""");
        String row = """
                {"id":123456789012345678901234567890,"Odd \\"name":"0.1234567890123456789012345","at":"2026-01-31T10:00:00.001+02:00",\
                "day":"2026-01-31","ip":"10.0.0.1","weight":0.1,"boxes":{"a":{"price":1.25,"tags":null}},"pair":[1,null],"none":null}
                """;
        shell.file("expected.jsonl", row + row.replace("2345\"", "2346\""))
                .file("dq.yaml", """
                sources: {expected: expected.jsonl, t: {from: "%s", properties: {%s}}}
                measures: [{type: accuracy, source: expected, target: t, match: any}]
                """.formatted(address("shop.Typed"), LOGIN));
        Shell.Ran ran = shell.dq("measure --format json");
        assertThat(ran.each("m.matched m.bad")).as(ran.err()).containsExactly("1 1");
    }

    @Test
    void anInstalledCopyRunsGriffinsConnector() throws Exception {
        shell.file("dq.json", """
                {"name": "job", "process.type": "batch",
                 "data.sources": [{"name": "src", "connector": {"type": "custom", "config": {
                   "class": "org.apache.griffin.measure.datasource.connector.batch.CassandraDataConnector",
                   "host": "127.0.0.1", "port": %s, "user": "cassandra", "password": "cassandra",
                   "database": "shop", "table.name": "fruit", "where": "id <= 5, id > 23"}}}],
                 "evaluate.rule": {"rules": [
                   {"dsl.type": "griffin-dsl", "dq.type": "completeness", "out.dataframe.name": "comp", "rule": "name"}]}}""".formatted(cassandra.port));
        Shell.Ran ran = Bash.run(shell, Installed.dq(shell, "cassandra") + " measure --config dq.json --format json");
        assertThat(ran.each("m.total m.bad")).as(ran.err()).containsExactly("7 2");
    }

    private void assertFails(String address, String properties, int exit, String reason) throws IOException {
        Shell.Ran ran = measure(address.replace("//", "//me:hunter2@"), properties);
        assertThat(ran.exit()).as(ran.err()).isEqualTo(exit);
        assertThat(ran.err()).contains(address, reason).doesNotContain("hunter2");
    }

    @Test
    void namesTheAddressAndNeverThePassword() throws IOException {
        assertFails(address("shop.fruit"), "", 3, "password are incorrect");
        assertFails(address("shop.nuts"), LOGIN, 3, "nuts does not exist");
        assertFails(address("shop.fruit;DROP"), LOGIN, 3, "does not exist");
        assertFails("cassandra://127.0.0.1:" + Servers.freePort() + "/shop.fruit", "", 3, "does not answer");
        assertFails(address("shop.fruit"), LOGIN + ", consistency: two", 3, "lower the consistency");
        assertFails(address("shop.fruit"), LOGIN + ", consistency: most", 2, "MOST");
        assertFails(address("shop.fruit"), "pasword: hunter2", 2, "did you mean \"password\"");
    }

    /** A list in Cassandra cannot hold the null that the matrix puts there. */
    @Test
    void everyTypeEqualsTheSameInEachFileFormat() throws Exception {
        Map<String, String> types = TypeMatrix.names("""
            bigint; decimal; double; float; boolean; string text; numeral text; char text; binary blob; date
            timestamptz timestamp; time; uuid""");
        List<TypeMatrix.Place> places = new ArrayList<>(new FilePlaces(shell.folder).all());
        places.add(new TypeMatrix.Place(
                "cassandra",
                true,
                column -> column.shape() != TypeMatrix.Shape.LIST && types.containsKey(column.type()),
                (table, columns, second) -> {
                    List<String> definitions = new ArrayList<>(List.of("id int PRIMARY KEY"));
                    for (TypeMatrix.Column column : columns) {
                        String type = types.get(column.type());
                        if (column.shape() == TypeMatrix.Shape.STRUCT) {
                            cassandra.execute("CREATE TYPE IF NOT EXISTS shop.of_%s (v %1$s)".formatted(type));
                            type = "frozen<of_" + type + ">";
                        }
                        definitions.add(column.name() + " " + type);
                    }
                    cassandra.execute("CREATE TABLE shop.%s (%s)".formatted(table, String.join(", ", definitions)));
                    for (int row = 0; row < 2; row++) {
                        // Cassandra's JSON parser passes an unquoted fraction through a double.
                        String json = FilePlaces.object(columns, second, row)
                                .replace("\\\\x", "0x")
                                .replaceAll("\\d{20}\\.\\d+", "\"$0\"");
                        cassandra.execute("INSERT INTO shop.%s JSON '%s'".formatted(table, json));
                    }
                    return "{from: '%s', properties: {%s}}".formatted(address("shop." + table), LOGIN);
                }));
        TypeMatrix.assertEveryPairAgrees(shell, places);
        ConnectorContract.assertHolds(shell, places.get(places.size() - 1));
    }
}
