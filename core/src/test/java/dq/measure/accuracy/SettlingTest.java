package dq.measure.accuracy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettlingTest extends InWorkspace {
    private final AtomicInteger reads = new AtomicInteger();

    private String table(String name, String rows) {
        execute(name, "create table t (id integer, code varchar(9), v integer)", "insert into t values " + rows);
        return "{from: 'jdbc:sqlite:" + work.path(name) + "', table: t}";
    }

    private void execute(String name, String... statements) {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + work.path(name));
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Changes the target once both sources have been read, as the source is read again. */
    private void meanwhile(Runnable change) {
        work.progress((source, done, total) -> {
            if (source.equals("s") && reads.incrementAndGet() == 2) {
                change.run();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"[id]", "[code]", "[code, id]"})
    void aDifferenceCountsOnlyIfItsKeyDoesNotChange(String key) {
        String source = table("s", "(1, 'a', 1), (2, 'b''', 1), (3, 'c', 1), (4, 'd', 1), (5, 'e', 1), (8, 'h', 1)");
        String target = table("t", "(1, 'a', 1), (2, 'b''', 0), (3, 'c', 0), (6, 'f', 1), (7, 'g', 1), (8, 'h', 0)");
        meanwhile(() -> execute(
                "t",
                "update t set v = 1 where id = 2",
                "update t set v = 2 where id = 8",
                "insert into t values (4, 'd', 1)",
                "delete from t where id = 6"));
        JsonNode measure = work.compare(source, target, "type: accuracy, settle: 1s, key: " + key);
        assertThat(Workspace.metrics(measure, "total matched inFlight changed missing extra"))
                .isEqualTo("6 1 4 1 1 1");
        assertThat(work.badRecords("m"))
                .extracting(bad -> Workspace.pick(bad, "reason record.id"))
                .containsExactly("changed 3", "missing 5", "extra 7");
    }

    @Test
    @Timeout(120)
    void endsAsSoonAsNoKeyIsLeft() {
        String source = table("s", "(1, 'a', 1), (null, 'b', 1)");
        work.file("t.csv", "id,code,v\n1,a,1\n");
        meanwhile(() -> work.file("t.csv", "id,code,v\n1,a,1\n,b,1\n"));
        JsonNode measure = work.compare(source, "t.csv", "type: accuracy, key: [id], settle: 1h");
        assertThat(Workspace.pick(measure, "status metrics.inFlight metrics.matchedFraction"))
                .isEqualTo("pass 1 1");
    }

    /** Files of this size are otherwise queried where they are, or have their bad records fetched from them. */
    @ParameterizedTest
    @ValueSource(strings = {"t.parquet", "t.jsonl"})
    void aLargeFileMayBeRewrittenMeanwhile(String name) {
        String source = table("s", "(1, 'a', 1), (2, 'b', 1)");
        writeLarge(name, 0);
        meanwhile(() -> writeLarge(name, 1));
        JsonNode measure = work.compare(source, name, "type: accuracy, key: [id], compare: [v], settle: 1s");
        assertThat(Workspace.metrics(measure, "inFlight changed")).isEqualTo("1 1");
        assertThat(work.badRecords("m"))
                .extracting(bad -> Workspace.pick(bad, "record.id"))
                .containsExactly("2");
    }

    /** Writes two long rows. The first has this value, and the second differs from the source. */
    private void writeLarge(String name, int v) {
        int padding = (3 << 20) + v;
        if (name.endsWith(".jsonl")) {
            work.file(name, """
            {"id":1,"v":%s,"padding":"%s"}
            {"id":2,"v":0,"padding":"%2$s"}
            """.formatted(v, "x".repeat(padding)));
            return;
        }
        try {
            work.parquet(
                    name,
                    "SELECT *, repeat(id::VARCHAR, %s) AS padding FROM (VALUES (1, %s), (2, 0)) t(id, v)"
                            .formatted(padding, v),
                    "uncompressed");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    @Timeout(120)
    void readsNothingAgainIfNothingDiffers() {
        meanwhile(() -> {});
        JsonNode measure = work.compare(
                table("s", "(1, 'a', 1)"), table("t", "(1, 'a', 1)"), "type: accuracy, key: [id], settle: 1h");
        assertThat(Workspace.pick(measure, "status metrics.inFlight")).isEqualTo("pass 0");
        assertThat(reads).hasValue(1);
    }
}
