package dq.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.Bash;
import dq.cli.ConnectorContract;
import dq.cli.FilePlaces;
import dq.cli.Installed;
import dq.cli.OnKafka;
import dq.cli.Shell;
import dq.cli.TypeMatrix;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;

@Tag("servers")
class S3IT extends OnKafka {
    private final Bucket bucket = SeaweedFs.newBucket();
    private final String lake = bucket.address();

    S3IT() throws Exception {}

    private void put(String key, byte[] bytes) {
        bucket.client().putObject(request -> request.bucket(bucket.name()).key(key), RequestBody.fromBytes(bytes));
    }

    private String upload(String file) throws IOException {
        put(file, Files.readAllBytes(shell.folder.resolve(file)));
        return lake + "/" + file;
    }

    private String get(String key) {
        return bucket.client()
                .getObjectAsBytes(request -> request.bucket(bucket.name()).key(key))
                .asUtf8String();
    }

    private void export(String query, String file) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (%s) TO '%s'".formatted(query, shell.folder.resolve(file)));
        }
    }

    private Shell.Ran profile(String address, String column) {
        return shell.dq(
                "measure '%s' --format json --check '{type: profiling, columns: [%s]}'".formatted(address, column));
    }

    @Test
    void everyFormatKeepsTheContractAndEveryType() throws Exception {
        List<TypeMatrix.Place> places = new FilePlaces(shell.folder)
                .all().stream()
                        .map(local -> new TypeMatrix.Place(
                                local.name(),
                                local.typed(),
                                local.holds(),
                                (table, columns, second) ->
                                        upload(local.writer().write(table, columns, second))))
                        .toList();
        TypeMatrix.assertEveryPairAgrees(shell, places);
        for (TypeMatrix.Place place : places) {
            ConnectorContract.assertHolds(shell, place);
        }
    }

    @Test
    void foldersAndGlobsArePagedThrough() {
        IntStream.rangeClosed(1, 1100)
                .parallel()
                .forEach(n -> put(
                        "feed/day=" + (n > 1050 ? "b 2" : "a+1") + "/" + n + ".jsonl",
                        ("{\"n\":" + n + "}").getBytes(UTF_8)));
        put("feed/_SUCCESS", new byte[0]);
        put("feed-other/x.jsonl", "{\"n\":-1}".getBytes(UTF_8));
        assertThat(profile(lake + "/feed", "n, day").each("m.total m.columns.n.sum m.columns.day.distinct"))
                .containsExactly("1100 605550 2");
        assertThat(profile(lake + "/feed/day=b 2/", "n").each("m.total")).containsExactly("50");
        assertThat(profile(lake + "/*/*/10?.jsonl", "n").each("m.total")).containsExactly("10");
        assertThat(profile("s3://no-such-lake/a.csv", "n").err()).contains("there is no bucket no-such-lake");
    }

    @Test
    void onlyTheColumnsInUseOfAParquetFileAreFetched() throws Exception {
        export("SELECT range AS n, md5(range::text) AS pad, [range % 3] AS list FROM range(400000)", "wide.parquet");
        upload("wide.parquet");
        try (Proxy proxy = new Proxy(SeaweedFs.port(), head -> 0)) {
            assertThat(profile(lake + "/wide.parquet", "n").each("m.columns.n.sum"))
                    .containsExactly("79999800000");
            assertThat(shell.dq("measure " + lake + "/wide.parquet --format json --check '{type: volume}'")
                            .each("m.total"))
                    .containsExactly("400000");
            assertThat(profile(lake + "/wide.parquet", "\"list[0]\"").each("m.columns.list[0].max"))
                    .containsExactly("2");
            assertThat(proxy.fetched).hasValueLessThan(Files.size(shell.folder.resolve("wide.parquet")) / 3);
        }
    }

    @Test
    void aBusyStoreIsAskedAgainAndAnObjectThatIsReplacedStopsTheRun() throws Exception {
        put("big.jsonl", "{\"n\":1}\n".repeat(1_500_000).getBytes(UTF_8));
        AtomicInteger requests = new AtomicInteger();
        try (Proxy proxy = new Proxy(SeaweedFs.port(), head -> requests.incrementAndGet() % 3 == 1 ? 503 : 0)) {
            assertThat(profile(lake + "/big.jsonl", "n").each("m.columns.n.sum"))
                    .containsExactly("1500000");
            assertThat(proxy.fetched).hasValueBetween(12_000_000, 12_100_000);
        }
        AtomicInteger reads = new AtomicInteger();
        try (Proxy proxy = new Proxy(SeaweedFs.port(), head -> {
            if (head.startsWith("GET") && reads.incrementAndGet() == 2) {
                put("big.jsonl", "{\"n\":2}\n".repeat(1_500_000).getBytes(UTF_8));
            }
            return 0;
        })) {
            Shell.Ran ran = profile(lake + "/big.jsonl", "n");
            assertThat(ran.err()).contains("big.jsonl: it was replaced while it was read");
            assertThat(ran.exit()).isEqualTo(3);
            assertThat(proxy.fetched).hasValueLessThan(12_000_000);
        }
    }

    @Test
    void resultsBadRecordsReportsAndACheckpointGoThere() throws Exception {
        send(source, 0, 1000L, "{\"n\":null}");
        shell.file(
                "dq.yaml",
                "{name: j, sources: {s: '${S}'}, measures: [{type: completeness, columns: [n]}], stream: {window: 1m, checkpoint: '%1$s/state'}, sinks: ['%1$s/results']}"
                        .formatted(lake));
        assertThat(shell.dq("measure --once --format json").each("m.bad")).containsExactly("1");
        assertThat(shell.dq("measure --once --format json").out()).isEmpty();
        assertThat(get("results/j/0/completeness.jsonl")).contains("\"offset\":0");
        assertThat(Shell.pick(get("results/j/0/result.json"), "status")).isEqualTo("fail");

        shell.file("a.csv", "id,n\n1,2\n")
                .file("b.csv", "id,n\n1,3\n")
                .dq("diff a.csv b.csv --bad-records %1$s/bad --report %1$s/r.html".formatted(lake));
        assertThat(get("r.html")).contains("<del>2</del>");
        assertThat(get("bad/accuracy.jsonl")).contains("\"reason\":\"changed\"");
    }

    /** Writes a table with Iceberg's own library into memory, under this bucket's addresses, and uploads its files. */
    private String icebergTable() throws IOException {
        Schema schema = new Schema(Types.NestedField.optional(1, "n", Types.LongType.get()));
        Set<String> written = new HashSet<>();
        InMemoryFileIO memory = new InMemoryFileIO() {
            @Override
            public OutputFile newOutputFile(String location) {
                written.add(location);
                return super.newOutputFile(location);
            }
        };
        try (InMemoryCatalog catalog = new InMemoryCatalog()) {
            catalog.initialize("test", Map.of("warehouse", lake.replace("s3:", "s3a:")));
            catalog.createNamespace(Namespace.of("shop"));
            Table table = catalog.createTable(TableIdentifier.of("shop", "t"), schema);
            DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                    .build()
                    .newDataWriter(
                            EncryptedFiles.plainAsEncryptedOutput(
                                    memory.newOutputFile(table.location() + "/1.parquet")),
                            table.spec(),
                            null);
            try (writer) {
                LongStream.rangeClosed(1, 3)
                        .forEach(n -> writer.write(GenericRecord.create(schema).copy("n", n)));
            }
            table.newAppend().appendFile(writer.toDataFile()).commit();
            String metadata =
                    ((HasTableOperations) table).operations().current().metadataFileLocation();
            written.addAll(List.of(
                    metadata,
                    table.currentSnapshot().manifestListLocation(),
                    table.currentSnapshot().allManifests(memory).get(0).path()));
            for (String location : written) {
                try (InputStream in = memory.newInputFile(location).newStream()) {
                    put(location.split("/", 4)[3], in.readAllBytes());
                }
            }
            return "iceberg:" + metadata;
        }
    }

    @Test
    void anInstalledCopyReadsFilesAndTablesThereOnBothEngines() throws Exception {
        export("SELECT range + 1 AS n FROM range(3)", "part.parquet");
        byte[] part = Files.readAllBytes(shell.folder.resolve("part.parquet"));
        put("delta/part.parquet", part);
        put("delta/_delta_log/00000000000000000000.json", """
                {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
                {"metaData":{"id":"1","format":{"provider":"parquet","options":{}},"partitionColumns":[],"configuration":{},"schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[{\\"name\\":\\"n\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}}]}"}}
                {"add":{"path":"part.parquet","partitionValues":{},"size":%s,"modificationTime":1,"dataChange":true}}
                """.formatted(part.length)
                .getBytes(UTF_8));
        put("n.csv", "n\n1\n2\n3\n4\n".getBytes(UTF_8));
        shell.environment.putAll(SeaweedFs.environment());
        shell.file("dq.yaml", """
                name: j
                sources: {file: "%1$s/n.csv", iceberg: "%2$s", delta: "delta:%1$s/delta"}
                measures:
                  - {name: i, type: accuracy, source: file, target: iceberg, key: [n]}
                  - {name: d, type: accuracy, source: file, target: delta, key: [n]}
                sinks: ["%1$s/${ENGINE}"]
                """.formatted(lake, icebergTable()));
        for (String engine : List.of("embedded", "spark")) {
            Shell.Ran ran = Bash.run(
                    shell,
                    Installed.dq(shell, "s3", "iceberg", "delta", "spark")
                            + " measure --format json --at 1970-01-01 --var ENGINE=%1$s --engine %1$s"
                                    .formatted(engine));
            assertThat(ran.each("m.matched m.missing measures.1.metrics.matched"))
                    .as(ran.err())
                    .containsExactly("3 1 3");
            assertThat(Shell.pick(get(engine + "/j/0/d.jsonl"), "record.n")).isEqualTo("4");
        }
    }
}
