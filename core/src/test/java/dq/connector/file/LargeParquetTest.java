package dq.connector.file;

import static dq.Workspace.metrics;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.run.MonitoredRun;
import dq.run.RunOptions;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large Parquet file is queried where it is, with its own types. A small one is copied as text. */
class LargeParquetTest extends InWorkspace {
    private static final String RULES = """
        sources: {s: s.parquet, t: t.parquet}
        measures:
        - {name: m, type: accuracy, source: s, target: t, key: [id], compare: [d, price, at, ok, name]}
        - {type: accuracy, source: s, target: t, key: [id], compare: [price], tolerance: {price: 1}}
        - {type: duplication, source: t, columns: [d]}
        - {type: schema, source: t, columns: {price: {min: 0, max: 9}, id: int, at: timestamp}}
        - {type: profiling, source: t, columns: [id, d, price, at, ok, name], exact: true}
        """;

    /** Writes the rows, with a column that no rule reads and that makes the file large or small. */
    private void write(String name, boolean large, String price, String rows) throws SQLException {
        work.parquet(name, """
            SELECT id::BIGINT AS id, d::DOUBLE AS d, price::%s AS price, "at"::TIMESTAMP AS "at", ok, name, repeat(id::VARCHAR, %s) AS padding
            FROM (VALUES %s) v(id, d, price, "at", ok, name)""".formatted(price, large ? 300_000 : 1, rows), "uncompressed");
    }

    private List<String> measure(boolean large, String targetPrice) throws SQLException {
        write("s.parquet", large, "DECIMAL(9,2)", """
            (1, '0.0', 0.5, '2026-01-01', true, '1.0'), (2, 'NaN', -1, '2026-01-01 00:00:00.000001', NULL, 'a'),
            (3, '1e300', 9.99, NULL, false, ''), (4, '0.1', NULL, '9999-12-31', true, NULL), (5, '1', 1, NULL, true, 'a')""");
        write("t.parquet", large, targetPrice, """
            (4, '0.1', NULL, '9999-12-31', true, NULL), (1, '-0.0', 0.5, '2026-01-01', true, '1'), (2, 'NaN', -1, '2026-01-01', NULL, 'a'),
            (3, 'Infinity', 9.98, NULL, NULL, NULL), (-9223372036854775808, '0.0', 1, NULL, true, 'a')""");
        JsonNode result = work.run(RULES);

        assertThat(metrics(result.at("/measures/0"), "matched changed missing extra"))
                .isEqualTo("1 3 1 1");
        return Stream.concat(result.get("measures").valueStream(), work.badRecords("m").stream())
                .map(node -> node.toString().replaceAll("\"padding\":\"[-0-9]*\"", ""))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"DECIMAL(9,2)", "DECIMAL(20,4)", "DOUBLE"})
    void itMeasuresAsASmallOneDoes(String targetPrice) throws SQLException {
        assertThat(measure(true, targetPrice)).isEqualTo(measure(false, targetPrice));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2_000_000})
    void anInfiniteTimeWithAZoneIsNotNull(int padding) throws SQLException {
        String rows = "SELECT 1 AS id, %s::TIMESTAMPTZ AS until, repeat('x', %s) AS padding";
        work.parquet("s.parquet", rows.formatted("'infinity'", padding), "uncompressed");
        work.parquet("t.parquet", rows.formatted("NULL", padding), "uncompressed");
        JsonNode result = work.run("""
            sources: {s: s.parquet, t: t.parquet}
            measures:
            - {name: m, type: accuracy, source: s, target: t, key: [id], compare: [until]}
            - {type: completeness, source: s, columns: [until]}
            """);
        assertThat(metrics(result.at("/measures/0"), "changed")).isEqualTo("1");
        assertThat(metrics(result.at("/measures/1"), "bad")).isEqualTo("0");
        assertThat(work.badRecords("m").get(0).findValue("until").asText()).isEqualTo("infinity");
    }

    @Test
    void oneThatIsDamagedIsNamed() throws SQLException, IOException {
        work.parquet("s.parquet", "SELECT range AS id FROM range(200000)", "uncompressed");
        try (FileChannel file = FileChannel.open(work.path("s.parquet"), StandardOpenOption.WRITE)) {
            // The first page's header follows the four bytes that mark the format.
            file.write(ByteBuffer.allocate(16), 4);
        }
        assertThatThrownBy(() -> work.run("{sources: {s: s.parquet}, measures: [{type: duplication, columns: [id]}]}"))
                .hasMessageContainingAll("Cannot load", "s.parquet");
    }

    @Test
    void oneThatIsReplacedWhileItIsMeasuredFailsTheRun() throws SQLException {
        write("s.parquet", true, "DOUBLE", "(12345, 1, 1, NULL, true, 'a')");
        write("next.parquet", true, "DOUBLE", "(123456, 1, 1, NULL, true, 'a')");
        Job job = work.job("{sources: {s: s.parquet}, measures: [{type: completeness, columns: [id]}]}");
        ReadContext context = new ReadContext(
                InputStream.nullInputStream(), new KafkaSettings("127.0.0.1:1", Map.of()), Progress.NONE);
        MonitoredRun run =
                new MonitoredRun(job, new RunOptions(context, Clock.systemUTC(), OptionalLong.empty(), false, null));
        assertThatThrownBy(() -> run.run(
                        (engine, tables, result) -> assertThat(work.path("next.parquet")
                                        .toFile()
                                        .renameTo(work.path("s.parquet").toFile()))
                                .isTrue(),
                        result -> {}))
                .hasMessageContaining("rewritten while it was read");
    }
}
