package dq.hive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Servers;
import dq.cli.Bash;
import dq.cli.ConnectorContract;
import dq.cli.FilePlaces;
import dq.cli.InShell;
import dq.cli.Installed;
import dq.cli.Shell;
import dq.cli.TypeMatrix;
import dq.hive.Hive.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class HiveIT extends InShell {
    private static Hive hive;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        hive = new Hive(folder);
    }

    @AfterAll
    static void stop() {
        hive.close();
    }

    private Path folder(String name) throws IOException {
        return Files.createDirectories(shell.folder.resolve(name));
    }

    private Path holding(String name, String text) throws IOException {
        return Files.writeString(folder(name).resolve("000000_0"), text).getParent();
    }

    /** Expects the table to hold just these rows. */
    private void assertHolds(String table, String where, String rows) throws IOException {
        shell.file("expected.jsonl", rows).file("dq.yaml", """
                sources: {expected: expected.jsonl, t: {from: "%s", where: "%s"}}
                measures: [{type: accuracy, source: t, target: expected}]
                """.formatted(hive.address(table), where));
        Shell.Ran ran = shell.dq("measure --at 2026-02-01T12:00:00Z");
        assertThat(ran.exit()).as(where + "\n" + ran.out() + ran.err()).isZero();
    }

    private Shell.Ran count(String address) {
        return shell.dq("measure " + address + " --format json --check '{type: completeness, fail: []}'");
    }

    @Test
    void readsTextAsHiveDoes() throws Exception {
        String columns =
                "id int; name string; price decimal(30,2); at timestamp; tags array<string>; box map<string,struct<n:int>>";
        Path folder = holding(
                "t",
                "1|a,b|1234567890123456789012345678.5|2026-03-29 02:30:00.000001|x^y|k~7\n"
                                .replace('|', '\1')
                                .replace('^', '\2')
                                .replace('~', '\3')
                        + "two\1\\N\n");
        shell.file("t/_SUCCESS", "").file("t/.hidden", "3");
        hive.create(
                "plain",
                columns,
                "",
                Stored.text("lazy.LazySimpleSerDe", Map.of("serialization.format", "1")),
                folder,
                Map.of());
        assertHolds("plain", "true", """
                {"id":1,"name":"a,b","price":"1234567890123456789012345678.50","at":"2026-03-29T02:30:00.000001","tags":["x","y"],"box":{"k":{"n":7}}}
                {"id":null}
                """);
    }

    @Test
    void skipsHeadersAndFootersOfPackedFiles() throws Exception {
        Path folder = folder("t");
        try (var gzip = new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.gz")));
                var deflate = new DeflaterOutputStream(Files.newOutputStream(folder.resolve("b.deflate")))) {
            gzip.write("id,name\r\n1,\"a,b\"\r\nend\r\n".getBytes(UTF_8));
            deflate.write("id,name\n2,é\nend".getBytes(UTF_8));
        }
        hive.create(
                "packed",
                "id string; name string",
                "",
                Stored.text("OpenCSVSerde", Map.of()),
                folder,
                Map.of("skip.header.line.count", "1", "skip.footer.line.count", "1"));
        assertHolds("packed", "true", "{\"id\":1,\"name\":\"a,b\"}\n{\"id\":2,\"name\":\"é\"}");
    }

    @Test
    void countsALineThatIsNoRow() throws Exception {
        Table table = hive.create("broken", "name string", "part int", Stored.COMMAS, folder("t"), Map.of());
        hive.addPartition(
                table, Stored.text("JsonSerDe", Map.of()), holding("json", "\uFEFF{\"name\":\"a\"}\n{oops\n"), "1");
        hive.addPartition(
                table,
                Stored.COMMAS,
                Files.write(folder("latin").resolve("f"), "é\nb\n".getBytes(ISO_8859_1))
                        .getParent(),
                "2");
        hive.addPartition(
                table, Stored.text("RegexSerDe", Map.of("input.regex", "<(.*)>")), holding("regex", "<c>\nd\n"), "3");
        shell.file("dq.yaml", "sources: {t: '%s'}\nmeasures: [{type: completeness}]".formatted(hive.address("broken")));
        Shell.Ran ran = shell.dq("measure --format json");
        assertThat(ran.each("m.total m.bad sources.t.malformed"))
                .as(ran.out() + ran.err())
                .containsExactly("4 1 2");
    }

    @Test
    void givesEachPartitionsFilesTheTablesColumns() throws Exception {
        Table table =
                hive.create("mixed", "id bigint; added string", "day string", Stored.PARQUET, folder("t"), Map.of());
        try (var duckDb = DriverManager.getConnection("jdbc:duckdb:");
                var sql = duckDb.createStatement()) {
            sql.execute("COPY (SELECT 'x' AS dropped, 1 AS ID, 'x' AS day) TO '%s' (FORMAT parquet)"
                    .formatted(folder("p q%41").resolve("000000_0")));
        }
        writeOrc(folder("o"), 2);
        hive.addPartition(table, Stored.PARQUET, folder("p q%41"), "a/b=c: é");
        hive.addPartition(table, Stored.ORC, folder("o"), "__HIVE_DEFAULT_PARTITION__");
        hive.addPartition(table, Stored.COMMAS, holding("x", "3,new\n"), "text");
        holding("t/day=unregistered", "4,no");
        assertHolds("mixed", "true", """
                {"id":1,"day":"a/b=c: é"}
                {"id":2}
                {"id":3,"added":"new","day":"text"}
                """);
        assertHolds("mixed", "day IS NULL", "{\"id\":2,\"added\":null,\"day\":null}");
    }

    /** Spark has other releases of Hive's and ORC's classes. */
    @Test
    void sparksExecutorsReadATable() throws Exception {
        Table table = hive.create("spread", "id bigint", "day string", Stored.COMMAS, folder("t"), Map.of());
        writeOrc(folder("o"), 2);
        hive.addPartition(table, Stored.ORC, folder("o"), "1");
        hive.addPartition(table, Stored.COMMAS, holding("x", "1\n2\n"), "2");
        hive.addPartition(table, Stored.COMMAS, holding("y", "2\n"), "3");
        hive.create("bare", "id bigint", "day string", Stored.COMMAS, folder("u"), Map.of());
        shell.file("dq.yaml", """
                sources: {t: {from: '%s', where: day < 3}, u: '%s'}
                measures: [{type: duplication, source: t, columns: [id]}, {type: completeness, source: u, columns: [id]}]
                """.formatted(hive.address("spread"), hive.address("bare")));
        shell.environment.put("SPARK_LOCAL_IP", "127.0.0.1");
        String measure = " measure --format json --bad-records ";
        shell.dq(measure.stripLeading() + "embedded");

        Shell.Ran ran = Bash.run(
                shell,
                Installed.dq(shell, "spark", "hive") + measure
                        + "spark --engine spark --conf spark.ui.enabled=false --conf spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1");

        assertThat(ran.each("sources.t.rows sources.u.rows m.total m.bad measures.1.metrics.total"))
                .as(ran.err())
                .containsExactly("3 0 3 1 0");
        assertThat(shell.read("spark/duplication.jsonl"))
                .contains("000000_0")
                .isEqualTo(shell.read("embedded/duplication.jsonl"));
    }

    /** Hive once named an ORC file's columns by their places. */
    private static void writeOrc(Path folder, long id) throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<_col0:bigint>");
        try (var orc = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(folder + "/000000_0"),
                OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
            var batch = schema.createRowBatch();
            ((LongColumnVector) batch.cols[0]).vector[batch.size++] = id;
            orc.addRowBatch(batch);
        }
    }

    @Test
    void opensOnlyThePartitionsThatWhereMayKeep() throws Exception {
        Table table = hive.create("pruned", "id int", "day string; hour int", Stored.COMMAS, folder("t"), Map.of());
        hive.addPartition(table, Stored.COMMAS, holding("a", "1\n2\n"), "20260131", "08");
        hive.addPartition(table, Stored.COMMAS, folder("gone"), "20260130", "9");
        Files.delete(folder("gone"));
        for (String where : List.of(
                "day = '20260131' AND id = 1",
                "id = 1 AND t.HOUR < 9",
                "(hour = 8 AND id = 1) OR (day = 20260129 AND id = 2)",
                "id <> 2 AND day = date_format(date_sub(current_date, 1), 'yyyyMMdd')")) {
            assertHolds("pruned", where, "{\"id\":1,\"day\":\"20260131\",\"hour\":8}");
        }
        for (String where : List.of(
                "hour = 8 OR id = 1", "NOT (hour = 9 AND id = 1)", "hour < id", "hour IN (SELECT min(hour) FROM t)")) {
            shell.file(
                    "dq.yaml",
                    "sources: {t: {from: '%s', where: '%s'}}\nmeasures: [{type: completeness}]"
                            .formatted(hive.address("pruned"), where));
            Shell.Ran ran = shell.dq("measure");
            assertThat(ran.exit()).as(where).isEqualTo(3);
            assertThat(ran.err()).contains("gone");
        }
        shell.file(
                "dq.yaml",
                "sources: {t: {from: '%s', where: hour = 1}}\nmeasures: [{type: completeness, columns: [id]}]"
                        .formatted(hive.address("pruned")));
        assertThat(shell.dq("measure --format json").each("status m.total")).containsExactly("fail 0");
    }

    @Test
    void readsAnIcebergTableAtTheVersionThatTheMetastoreNames() throws Exception {
        shell.dq("gen --count 3 --to iceberg:t");
        shell.dq("gen --count 4 --to iceberg:t");
        hive.create(
                "lake",
                "id bigint",
                "",
                Stored.PARQUET,
                folder("t"),
                Map.of(
                        "table_type",
                        "ICEBERG",
                        "metadata_location",
                        "file:" + folder("t") + "/metadata/v2.metadata.json"));
        assertThat(count(hive.address("lake")).each("m.total")).containsExactly("3");
    }

    @Test
    void runsGriffinsConnector() throws Exception {
        Table table = hive.create(
                "demo", "id int; name string", "dt string; hour string", Stored.COMMAS, folder("t"), Map.of());
        hive.addPartition(table, Stored.COMMAS, holding("a", "1,a\n2,\\N\n"), "20260131", "08");
        hive.addPartition(table, Stored.COMMAS, holding("b", "3,c\n"), "20260131", "09");
        hive.addPartition(table, Stored.COMMAS, holding("c", "4,d\n"), "20260131", "10");
        shell.file("env.json", """
                {"spark": {"config": {"hive.metastore.uris": "thrift://127.0.0.1:%s"}}, "sinks": []}""".formatted(hive.port));
        shell.file("dq.json", """
                {"name": "job", "process.type": "batch",
                 "data.sources": [{"name": "src", "connector": {"type": "hive", "version": "1.2", "config":
                   {"table.name": "demo", "where": "dt=20260131 AND hour=08, dt=20260131 AND hour=09"}}}],
                 "evaluate.rule": {"rules": [
                   {"dsl.type": "griffin-dsl", "dq.type": "completeness", "out.dataframe.name": "comp", "rule": "name"}]}}""");
        Shell.Ran ran = shell.dq("measure --config dq.json --env env.json --format json");
        assertThat(ran.each("m.total m.bad")).as(ran.err()).containsExactly("3 1");
    }

    @Test
    void saysWhatItCannotRead() throws Exception {
        hive.create(
                "sequence",
                "id int",
                "",
                new Stored("org.apache.hadoop.mapred.SequenceFileInputFormat", "x", Map.of()),
                folder("t"),
                Map.of());
        hive.create("handled", "id int", "", Stored.COMMAS, folder("t"), Map.of("storage_handler", "x"));
        String down = "127.0.0.1:" + Servers.freePort();
        Map.of(
                        hive.address("sequence"),
                        "SequenceFileInputFormat is not supported",
                        hive.address("handled"),
                        "storage handler",
                        hive.address("sequense"),
                        "did you mean \"sequence\"",
                        hive.address("t").replace("default", "defualt"),
                        "nor a database",
                        hive.address("handled").replace("//", "//" + down + ","),
                        "storage handler",
                        "hive://" + down + "/a.b",
                        "does not answer")
                .forEach((address, reason) -> {
                    Shell.Ran ran = count(address);
                    assertThat(ran.exit()).as(ran.err()).isEqualTo(3);
                    assertThat(ran.err()).contains(address, reason);
                });
    }

    @Test
    void shipsWhatEachSerDeLoads() throws Exception {
        Table table = hive.create(
                "shipped",
                "at timestamp; price decimal(5,2); day date; tags map<string,char(3)>",
                "part int",
                Stored.COMMAS,
                folder("t"),
                Map.of("timestamp.formats", "millis"));
        hive.addPartition(table, Stored.COMMAS, holding("a", "1769846400000,1.5,2026-01-31,k\3v"), "1");
        hive.addPartition(table, Stored.text("OpenCSVSerde", Map.of()), holding("b", "a,b,c,d"), "2");
        hive.addPartition(
                table,
                Stored.text("JsonSerDe", Map.of()),
                holding("c", "{\"at\":\"2026-01-31 08:00:00\",\"price\":1,\"day\":\"2026-01-31\",\"tags\":{}}"),
                "3");
        Table plain = hive.create(
                "matched",
                "at timestamp",
                "",
                Stored.text("RegexSerDe", Map.of("input.regex", "(.*)")),
                holding("d", "2026-01-31 08:00:00"),
                Map.of());
        shell.file("dq.yaml", """
            sources: {a: "%s", b: "%s"}
            measures: [{name: a, type: completeness, source: a}, {name: b, type: completeness, source: b}]
            """.formatted(hive.address("shipped"), hive.address(plain.getTableName())));
        Shell.Ran ran = Bash.run(
                shell, Installed.dq(shell, "hive") + " measure --format json --bad-records bad; cat bad/* >&2");
        assertThat(ran.each("status m.total")).as(ran.err()).containsExactly("pass 3");
    }

    /** Hive's Parquet, ORC and Avro tables are read as those files are, so this is its own text format. */
    @Test
    void everyTypeEqualsTheSameInEachFileFormat() throws Exception {
        Map<String, String> types = TypeMatrix.names("""
            bigint; decimal decimal(22,2); double; float; boolean; string; numeral varchar(9); char char(5); date
            timestamp""");
        List<String> shapes = List.of("%s", "array<%s>", "struct<v:%s>");
        List<TypeMatrix.Place> places = new ArrayList<>(new FilePlaces(shell.folder).all());
        places.add(new TypeMatrix.Place(
                "hive", true, column -> types.containsKey(column.type()), (table, columns, second) -> {
                    StringBuilder text = new StringBuilder();
                    for (int row = 0; row < 2; row++) {
                        text.append(row + 1);
                        for (TypeMatrix.Column column : columns) {
                            text.append('\1')
                                    .append(column.texts(second).get(row).replaceFirst("(?<=\\d)T", " "));
                            text.append(column.shape() == TypeMatrix.Shape.LIST ? "\2\\N" : "");
                        }
                        text.append('\n');
                    }
                    hive.create(
                            table,
                            columns.stream()
                                    .map(column -> column.name() + " "
                                            + column.shape().format(shapes, types.get(column.type())))
                                    .collect(joining("; ", "id int; ", "")),
                            "",
                            Stored.text("lazy.LazySimpleSerDe", Map.of("serialization.format", "1")),
                            holding(table, text.toString()),
                            Map.of());
                    return "'" + hive.address(table) + "'";
                }));
        TypeMatrix.assertEveryPairAgrees(shell, places);
        ConnectorContract.assertHolds(shell, places.get(places.size() - 1));
    }
}
