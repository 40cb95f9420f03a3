package dq.connector.file;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.InWorkspace;
import dq.RunException;
import dq.UsageException;
import dq.io.Address;
import dq.io.FileIO;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSourceTest extends InWorkspace {
    private static final String SUM = "{sources: {s: %s}, measures: [{type: profiling, columns: [id, name]}]}";
    private static final String SEEN =
            "sources.s.rows sources.s.malformed measures.0.metrics.columns.id.sum measures.0.metrics.columns.name.maxLength";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,Fig\n2,\"é, b\"\n",
                "\uFEFFID, Name \r\n1,Fig\r\n\r\n2,\"é, b\"\r\n,\r\n",
                "id;name\r1;Fig\r2;é, b",
                "Stock report,\n,\nid,name\n1,Fig\n2,\"é\n\"\"b\"\n",
                "id\tname\n1\tFig\n2\té, b\n"
            })
    void readsCsvAsPeopleSaveIt(String csv) {
        assertThat(pick(work.file("s.csv", csv).run(SUM.formatted("s.csv")), SEEN))
                .isEqualTo("2 0 3 4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"id\":1,\"name\":\"Fig\"}\n{\"name\":\"Plum\",\"id\":2}",
                "\uFEFF{\"id\":1}\r\n\r\n{\"id\":\"2\",\"name\":\"Plum\"}\r\n",
                "[{\"id\":1,\"name\":\"]\"},{\"id\":2,\"name\":\"Plum\"}]",
                "[\n  {\n    \"id\": 1\n  },\n  {\n    \"id\": 2, \"name\": \"Plum\"\n  }\n]\n",
                "{\n  \"id\": 1\n}\n{\n  \"id\": 2, \"name\": \"Plum\"\n}\n"
            })
    void readsJsonAsPeopleSaveIt(String json) {
        assertThat(pick(work.file("s.json", json).run(SUM.formatted("s.json")), SEEN))
                .isEqualTo("2 0 3 4");
    }

    @Test
    void keepsEachMalformedLineWithItsTextAndPlace() {
        work.file("s.jsonl", "{\"id\":1,\"name\":\"a\"}\n{\"id\":\n\n7\n{\"id\":5,}\n{\"id\":5} {}\n{\"id\":2}\n");
        assertThat(pick(work.run(SUM.formatted("s.jsonl")), "status " + SEEN)).isEqualTo("fail 2 4 3 1");
        assertThat(work.badRecords("s.malformed").stream().map(record -> pick(record, "position.row text")))
                .containsExactly("2 {\"id\":", "3 7", "4 {\"id\":5,}", "5 {\"id\":5} {}");
    }

    @Test
    void anUnclosedQuoteSpoilsOnlyItsOwnRow() {
        work.file("s.csv", "id,name\n1,a\n9,\"b\n2,c\n9,d,e\n3,f\n");
        assertThat(pick(work.run(SUM.formatted("s.csv")), SEEN)).isEqualTo("3 2 6 1");
    }

    @Test
    void namesTheEncodingKeyAndObeysIt() {
        work.file("s.csv", "id,name\n1,né\n".getBytes(ISO_8859_1));
        assertThat(pick(work.run(SUM.formatted("s.csv")), "status warnings"))
                .startsWith("fail")
                .contains("encoding");
        assertThat(pick(work.run(SUM.formatted("{from: s.csv, encoding: windows-1252}")), SEEN))
                .isEqualTo("1 0 1 2");
    }

    @Test
    void readsTextAsOneColumn() {
        assertThat(metrics(
                        work.file("s.log", "a\n[b\na\n").measure("s.log", "type: duplication, columns: [value]"),
                        "total duplicate"))
                .isEqualTo("3 1");
    }

    @Test
    void parquetEqualsTheSameRecordsAsJson() throws SQLException {
        work.parquet(
                "s.parquet",
                "SELECT 1 AS id, 0.00001::DOUBLE AS x, 2.50::DECIMAL(5, 2) AS d, TIMESTAMP '2026-01-02 03:04:05' AS t, {n: [1, 2]} AS o");
        work.file("t.jsonl", "{\"id\":1,\"x\":1e-5,\"d\":2.5,\"t\":\"2026-01-02T04:04:05+01:00\",\"o\":{\"n\":[1,2]}}");
        assertThat(metrics(work.compare("s.parquet", "t.jsonl", "type: accuracy, key: [id]"), "matched"))
                .isEqualTo("1");
        assertThat(metrics(work.compare("s.parquet", "t.jsonl", "type: accuracy, key: [id], ignore: [o]"), "matched"))
                .isEqualTo("1");
    }

    @Test
    void refusesACutOffArray() {
        work.file("s.json", "[{\"id\":1},\n{\"id\":2");
        assertThatThrownBy(() -> work.run(SUM.formatted("s.json")))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("cut off");
    }

    @Test
    void suggestsTheNearestColumn() {
        work.file("s.jsonl", "{\"id\":1,\"nmae\":2}");
        assertThatThrownBy(() -> work.run(SUM.formatted("s.jsonl")))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("dq.yaml:1: s has no column \"name\"; did you mean \"nmae\"?");
    }

    @Test
    void findsAFieldThatOnlyTheLastOfManyRecordsHas() {
        work.file("s.jsonl", "{\"id\":1}\n".repeat(200_000) + "{\"id\":1,\"late\":1}\n");
        assertThat(metrics(work.measure("s.jsonl", "type: completeness"), "complete columns.late"))
                .isEqualTo("1 200000");
    }

    @Test
    void aWorkerRefusesAFileThatIsNotTheOneListed() throws IOException {
        work.file("s.jsonl", "{}\n");
        try (FileIO io = FileIO.of(Address.parse("s.jsonl", work.path("")))) {
            assertThat(FileSplit.lookUpAgain(io, 3).name()).isEqualTo("s.jsonl");
            assertThatThrownBy(() -> FileSplit.lookUpAgain(io, 2))
                    .hasMessageContaining("had 2 bytes, and a worker finds 3");
        }
    }
}
