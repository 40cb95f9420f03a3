package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.TypeMatrix.Column;
import dq.cli.TypeMatrix.Place;
import dq.cli.TypeMatrix.Shape;
import dq.connector.jdbc.Database;
import dq.connector.jdbc.JdbcLogin;
import dq.io.Address;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** A value is the same wherever it is stored. The plugins' tests add their own tables to the same matrix. */
class EveryTypeTest extends InShell {
    private static final Map<String, String> POSTGRES = TypeMatrix.names("""
            bigint; decimal numeric(22,2); double float8; float real; boolean; string text; numeral varchar(9)
            char char(5); binary bytea; date; timestamp; timestamptz; time; timetz; uuid; json jsonb""");
    private static final Map<String, String> MYSQL = TypeMatrix.names("""
            bigint; decimal decimal(22,2); double; float; string text; numeral varchar(9); char char(5)
            binary varbinary(9); date; timestamp datetime(6); timestamptz timestamp(6); time time(6); json""");

    @Test
    void inEveryPairOfFileFormats() throws Exception {
        TypeMatrix.assertEveryPairAgrees(shell, new FilePlaces(shell.folder).all());
    }

    @Test
    void everyFileFormatKeepsTheConnectorContract() throws Exception {
        for (Place place : new FilePlaces(shell.folder).all()) {
            ConnectorContract.assertHolds(shell, place);
        }
    }

    @Test
    @Tag("servers")
    void soDoesEveryDatabase() throws Exception {
        Database postgres = Database.postgres();
        ConnectorContract.assertHolds(
                shell,
                new Place(
                        "postgres",
                        true,
                        column -> true,
                        (table, columns, second) -> postgres(postgres, table, columns, second)));
        ConnectorContract.assertHolds(shell, mysql("mariadb", Database.mariaDb()));
    }

    @Test
    @Tag("servers")
    void andOfDatabasesAndTheirExports() throws Exception {
        Database postgres = Database.postgres();
        Predicate<Column> inPostgres = column -> column.shape() != Shape.STRUCT;
        List<Place> places = new ArrayList<>(new FilePlaces(shell.folder).all());
        places.add(new Place(
                "postgres", true, inPostgres, (table, columns, second) -> postgres(postgres, table, columns, second)));
        places.add(new Place("copy", false, inPostgres, (table, columns, second) -> {
            postgres(postgres, table, columns, second);
            try (Connection connection = postgres.connect();
                    OutputStream out = Files.newOutputStream(shell.folder.resolve(table + ".csv"))) {
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyOut("COPY " + table + " TO STDOUT (FORMAT csv, HEADER)", out);
            }
            return table + ".csv";
        }));
        places.add(mysql("mariadb", Database.mariaDb()));
        places.add(mysql("mysql", Database.mySql()));
        TypeMatrix.assertEveryPairAgrees(shell, places);
    }

    private static String postgres(Database database, String table, List<Column> columns, boolean second)
            throws SQLException {
        return table(
                database,
                table,
                columns,
                column -> POSTGRES.get(column.type()) + (column.shape() == Shape.LIST ? "[]" : ""),
                (column, row) -> (column.shape() == Shape.LIST ? "ARRAY['%s'::%s, NULL]" : "'%s'::%s")
                        .formatted(column.texts(second).get(row), POSTGRES.get(column.type())));
    }

    private static Place mysql(String name, Database database) {
        return new Place(
                name,
                true,
                column -> column.shape() == Shape.ALONE && MYSQL.containsKey(column.type()),
                (table, columns, second) ->
                        table(database, table, columns, column -> MYSQL.get(column.type()), (column, row) -> {
                            String text = column.texts(second).get(row);
                            if (column.typed(text) instanceof OffsetDateTime time) {
                                return "from_unixtime("
                                        + BigDecimal.valueOf(time.toInstant().toEpochMilli(), 3) + ")";
                            }
                            return column.type().equals("binary")
                                    ? "x'" + text.substring(2) + "'"
                                    : "'" + text.replace("\\", "\\\\") + "'";
                        }));
    }

    private static String table(
            Database database,
            String table,
            List<Column> columns,
            Function<Column, String> type,
            BiFunction<Column, Integer, String> value)
            throws SQLException {
        database.execute(columns.stream()
                .map(column -> column.name() + " " + type.apply(column))
                .collect(joining(", ", "CREATE TABLE " + table + " (id int, ", ")")));
        for (int row : List.of(0, 1)) {
            database.execute(columns.stream()
                    .map(column -> value.apply(column, row))
                    .collect(joining(", ", "INSERT INTO " + table + " VALUES (" + (row + 1) + ", ", ")")));
        }
        return "{from: '%s', table: %s}".formatted(database.address(), table);
    }

    @Test
    @Tag("servers")
    void jsonNullIsNotSqlNullAndAStringIsNotTheNumberThatItSpells() throws Exception {
        Database database = Database.postgres()
                .execute(
                        "create table a (id int, j jsonb, t text)",
                        "create table b (id int, j json, t text)",
                        "insert into a values (1, 'null', '1.10'), (2, '\"1\"', '1.1'), (3, 'null', 'x'), (4, '\"x\"', 'y')",
                        "insert into b values (1, null, '1.10'), (2, '1', '1.1'), (3, ' null', 'x'), (4, '\"x\"', 'y')");
        shell.file("dq.yaml", """
                sources: {a: {from: '%1$s', table: a}, b: {from: '%1$s', table: b}}
                measures: [{type: accuracy, source: a, target: b, key: [id]}, {type: duplication, source: a, columns: [t]}]
                """.formatted(database.address()));
        assertThat(shell.dq("measure --format json").each("m.matched m.changed measures.1.metrics.bad"))
                .containsExactly("2 2 0");
    }

    @Test
    @Tag("servers")
    void aDatabaseThatFallsSilentIsGivenUpOn() throws Exception {
        for (Database database : List.of(Database.postgres(), Database.mariaDb())) {
            try (Connection connection = new JdbcLogin(new Address.Database(database.address()), Map.of()).connect()) {
                assertThat(Duration.ofMillis(connection.getNetworkTimeout())).hasMinutes(30);
            }
        }
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: '%s', query: select pg_sleep(60), properties: {socketTimeout: 1}}}, measures: [{type: completeness}]}"
                        .formatted(Database.postgres().address()));
        assertThat(shell.dq("measure").err()).contains("the server was silent for too long");
    }

    /** Once an account has logged in over TLS the server remembers it, so this takes a new one. */
    @Test
    @Tag("servers")
    void aDefaultMySqlAccountCanLogIn() throws Exception {
        Database database = Database.mySql().execute("create user fresh@'127.0.0.1' identified by 'first-time'");
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: '%s?user=fresh&password=first-time', query: select 1 as n}}, measures: [{type: completeness}]}"
                        .formatted(database.url().replaceFirst("[^/]*$", "")));
        Shell.Ran ran = shell.dq("measure --format json");
        assertThat(ran.each("m.complete")).as(ran.err()).containsExactly("1");
    }
}
