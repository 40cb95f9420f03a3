package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.connector.jdbc.Database;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What reading a database asks of the process itself: its time zone and its heap. */
@Tag("servers")
class DatabaseProcessTest extends InShell {
    private static final String TIMES = """
            {"id":1,"day":"1582-10-10","at":"2026-03-29T02:30:00.000001","moment":"2026-03-28T17:30:00Z"}
            {"id":2}
            """;

    private Database open(String kind) throws Exception {
        Database database = kind.equals("postgres") ? Database.postgres() : Database.mariaDb();
        shell.environment.put("DB", database.address());
        return database;
    }

    /** In a zone where half past two on that day does not exist. */
    private void assertEquals(String json) throws Exception {
        shell.file("t.jsonl", json)
                .file(
                        "dq.yaml",
                        "{sources: {s: {from: '${DB}', table: t}, t: t.jsonl}, measures: [{type: accuracy, source: s, target: t, key: [id]}]}");
        Shell.Ran ran = Bash.run(shell, "TZ=Europe/Berlin dq measure");
        assertThat(ran.out()).as(ran.err()).contains("100% matched");
        assertThat(ran.exit()).isZero();
    }

    @Test
    void postgresTimesAreExactInAnyZone() throws Exception {
        open("postgres")
                .execute(
                        "create table t (id bigint, day date, at timestamp, moment timestamptz)",
                        "insert into t values (1, '1582-10-10', '2026-03-29 02:30:00.000001', '2026-03-29 02:30:00+09')",
                        "insert into t (id) values (2)");
        assertEquals(TIMES);
    }

    @Test
    void mariaDbTimesAreExactInAnyZone() throws Exception {
        open("mariadb")
                .execute(
                        "create table t (id bigint, day date, at datetime(6), moment timestamp null)",
                        "set time_zone = '+09:00'",
                        "insert into t values (1, '1582-10-10', '2026-03-29 02:30:00.000001', '2026-03-29 02:30:00')",
                        "insert into t (id) values (2)");
        assertEquals(TIMES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mariadb"})
    void streamsATableThatIsLargerThanTheHeap(String kind) throws Exception {
        open(kind)
                .execute("create table t as select repeat('x', 2000) as v from "
                        + (kind.equals("postgres") ? "generate_series(1, 200000)" : "seq_1_to_200000"));
        shell.file("dq.yaml", "{sources: {s: {from: '${DB}', table: t}}, measures: [{type: completeness}]}");
        Shell.Ran ran = Bash.run(shell, "DQ_JAVA_OPTS=-Xmx300m dq measure --format json");
        assertThat(ran.each("m.complete")).as(ran.err()).containsExactly("200000");
    }
}
