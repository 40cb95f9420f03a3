package dq.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dq.Servers;
import dq.cli.ConnectorContract;
import dq.cli.FilePlaces;
import dq.cli.InShell;
import dq.cli.Shell;
import dq.cli.TypeMatrix;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergConnectorTest extends InShell {
    private static final Schema FRUIT =
            new Schema(required(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get()));

    private Table fruit(String folder) throws IOException {
        Table table = IcebergTables.create(shell, folder, FRUIT, PartitionSpec.unpartitioned(), Map.of());
        IcebergTables.append(table, IcebergTables.row(FRUIT, 1L, "Apple"), IcebergTables.row(FRUIT, 2L, null));
        return table;
    }

    private Shell.Ran measure(String source) throws IOException {
        return shell.file("dq.yaml", "sources: {t: " + source + "}\nmeasures: [{type: completeness}]")
                .dq("measure --format json");
    }

    /** Matched, bad and extra. */
    private List<String> against(String expected) throws IOException {
        shell.file("expected.jsonl", expected).file("dq.yaml", """
                sources: {expected: expected.jsonl, t: "iceberg:t"}
                measures: [{type: accuracy, source: expected, target: t}]
                """);
        Shell.Ran ran = shell.dq("measure --format json");
        assertThat(ran.exit()).as(ran.err()).isLessThan(2);
        return ran.each("m.matched m.bad m.extra");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void keepsDecimalsAndTimesExact(String format) throws IOException {
        Types.StructType box = Types.StructType.of(optional(9, "price", Types.DecimalType.of(5, 2)));
        Schema schema = new Schema(
                optional(1, "amount", Types.DecimalType.of(38, 10)),
                optional(2, "at", Types.TimestampType.withZone()),
                optional(3, "local", Types.TimestampType.withoutZone()),
                optional(4, "day", Types.DateType.get()),
                optional(5, "uuid", Types.UUIDType.get()),
                optional(6, "a.b", Types.FloatType.get()),
                optional(7, "boxes", Types.ListType.ofOptional(8, box)));
        Table table = IcebergTables.create(
                shell, "t", schema, PartitionSpec.unpartitioned(), Map.of("write.format.default", format));
        IcebergTables.append(
                table,
                IcebergTables.row(
                        schema,
                        new BigDecimal("1234567890123456789012345678.0123456789"),
                        OffsetDateTime.parse("2026-01-31T08:00:00.000001Z"),
                        LocalDateTime.parse("2026-03-29T02:30:00"),
                        LocalDate.parse("1500-01-01"),
                        new UUID(1, 2),
                        0.1f,
                        List.of(IcebergTables.row(box.asSchema(), new BigDecimal("1.25")))));
        String row = """
                {"amount":"1234567890123456789012345678.0123456789","at":"2026-01-31T10:00:00.000001+02:00",\
                "local":"2026-03-29T02:30:00","day":"1500-01-01","uuid":"00000000-0000-0001-0000-000000000002",\
                "a.b":0.1,"boxes":[{"price":1.25}]}""";
        assertThat(against(row)).containsExactly("1 0 0");
        assertThat(against(row.replace("0123456789\"", "0123456788\""))).containsExactly("0 1 1");
        assertThat(against(row.replace(".000001", ".000002"))).containsExactly("0 1 1");
    }

    @Test
    void readsAVariantAsItsJson() throws IOException {
        Schema schema = new Schema(optional(1, "v", Types.VariantType.get()));
        Table table =
                IcebergTables.create(shell, "t", schema, PartitionSpec.unpartitioned(), Map.of("format-version", "3"));
        var names = Variants.metadata("day", "list");
        var list = Variants.array();
        list.add(Variants.of(true));
        list.add(Variants.ofNull());
        var object = Variants.object(names);
        object.put("day", Variants.ofIsoDate("2026-01-31"));
        object.put("list", list);
        IcebergTables.append(table, IcebergTables.row(schema, Variant.of(names, object)));
        assertThat(against("{\"v\":{\"day\":\"2026-01-31\",\"list\":[true,null]}}"))
                .containsExactly("1 0 0");
    }

    @Test
    void leavesOutDeletedRowsAndFollowsARenamedColumn() throws IOException {
        Table table = IcebergTables.create(shell, "t", FRUIT, PartitionSpec.unpartitioned(), Map.of());
        DataFile kept = IcebergTables.append(
                table,
                IcebergTables.row(FRUIT, 1L, "a"),
                IcebergTables.row(FRUIT, 2L, "b"),
                IcebergTables.row(FRUIT, 3L, "c"));
        table.newDelete()
                .deleteFile(IcebergTables.append(table, IcebergTables.row(FRUIT, 4L, "d")))
                .commit();
        var writers = new GenericFileWriterFactory.Builder(table)
                .equalityFieldIds(new int[] {1})
                .equalityDeleteRowSchema(FRUIT.select("id"))
                .build();
        var byPlace = writers.newPositionDeleteWriter(IcebergTables.newFile(table), table.spec(), null);
        var byValue = writers.newEqualityDeleteWriter(IcebergTables.newFile(table), table.spec(), null);
        try (byPlace;
                byValue) {
            byPlace.write(PositionDelete.<Record>create().set(kept.location(), 0));
            byValue.write(IcebergTables.row(FRUIT.select("id"), 3L));
        }
        table.newRowDelta()
                .addDeletes(byPlace.toDeleteFile())
                .addDeletes(byValue.toDeleteFile())
                .commit();
        IcebergTables.append(table, IcebergTables.row(FRUIT, 3L, "again"));
        table.updateSchema().renameColumn("name", "label").commit();
        // The rule does not name the column that the deletes go by.
        assertThat(against("{\"label\":\"b\"}\n{\"label\":\"again\"}")).containsExactly("2 0 0");
    }

    @Test
    void numbersTheRowsInTheOrderOfTheirCommits() throws IOException {
        Table table = IcebergTables.create(shell, "t", FRUIT, PartitionSpec.unpartitioned(), Map.of());
        for (long id = 1; id <= 5; id++) {
            IcebergTables.append(table, IcebergTables.row(FRUIT, id, "Apple"));
        }
        shell.dq("measure iceberg:t --check '{type: duplication, columns: [name]}' --bad-records bad");
        assertThat(shell.read("bad/duplication.jsonl").lines().map(line -> Shell.pick(line, "position.row record.id")))
                .containsExactly("2 2", "3 3", "4 4", "5 5");
    }

    @Test
    void readsByANameInACatalogAndByAMetadataFile() throws IOException {
        fruit("house/shop/fruit");
        assertThat(measure("{from: 'iceberg:shop.fruit', properties: {type: hadoop, warehouse: house}}")
                        .each("m.total m.bad"))
                .containsExactly("2 1");
        assertThat(measure("'iceberg:house/shop/fruit/metadata/v1.metadata.json'")
                        .each("m.total"))
                .containsExactly("0");
        assertThat(measure("{from: 'iceberg:shop.fruit', properties: {type: hive}}")
                        .err())
                .contains("hive://HOST");
    }

    @Test
    void logsInToARestCatalogAndNeverShowsTheToken() throws IOException {
        String metadata = TableMetadataParser.toJson(
                ((HasTableOperations) fruit("t")).operations().current());
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", call -> {
            String token = call.getRequestHeaders().getFirst("Authorization");
            String path = call.getRequestURI().getPath();
            int status =
                    !token.equals("Bearer right") ? 401 : path.matches(".*/(config|shop/tables/fruit)") ? 200 : 404;
            String body = status != 200
                    ? "{\"error\":{\"message\":\"refused %s\",\"type\":\"E\",\"code\":%s}}".formatted(token, status)
                    : path.endsWith("config")
                            ? "{\"defaults\":{},\"overrides\":{}}"
                            : "{\"metadata\":" + metadata + "}";
            call.sendResponseHeaders(status, 0);
            try (call) {
                call.getResponseBody().write(body.getBytes(UTF_8));
            }
        });
        server.start();
        String uri = "http://127.0.0.1:" + server.getAddress().getPort();
        String source = "{from: 'iceberg:shop.fruit', properties: {type: rest, uri: '" + uri + "', token: right}}";
        List<Shell.Ran> failed = new ArrayList<>();
        try {
            assertThat(measure(source).each("m.total m.bad")).containsExactly("2 1");
            failed.add(measure(source.replace("right", "wrong")));
            failed.add(measure(source.replace("fruit", "nuts")));
        } finally {
            server.stop(0);
        }
        failed.add(measure(source));
        assertThat(failed).allSatisfy(ran -> {
            assertThat(ran.exit()).isEqualTo(3);
            assertThat(ran.err()).contains("iceberg:shop.", uri).doesNotContain("right", "wrong");
        });
    }

    @Test
    void namesATableThatIsMissingOrLacksAFile() throws IOException {
        Shell.Ran missing = measure("'iceberg:t'");
        assertThat(missing.exit()).isEqualTo(3);
        assertThat(missing.err()).contains("There is no table at iceberg:t");

        String file = IcebergTables.append(fruit("t"), IcebergTables.row(FRUIT, 3L, "c"))
                .location();
        Files.delete(Path.of(file));
        Shell.Ran damaged = measure("'iceberg:t'");
        assertThat(damaged.exit()).isEqualTo(3);
        assertThat(damaged.err()).contains("Cannot read iceberg:t", file);

        Shell.Ran down = measure("'iceberg:hdfs://127.0.0.1:" + Servers.freePort() + "/t'");
        assertThat(down.exit()).isEqualTo(3);
        assertThat(down.err()).contains("iceberg:hdfs://127.0.0.1", "HDFS does not answer");
    }

    @Test
    void readsAnAdoptedFileByItsColumnsNames() throws Exception {
        Schema schema = new Schema(
                optional(1, "email", Types.StringType.get()),
                optional(2, "name", Types.StringType.get()),
                optional(3, "home", Types.StructType.of(optional(5, "city", Types.StringType.get()))),
                optional(4, "day", Types.DateType.get()));
        Table table = IcebergTables.create(
                shell,
                "t",
                schema,
                PartitionSpec.builderFor(schema).identity("day").build(),
                Map.of());
        table.updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(table.schema())))
                .commit();
        Path file = shell.folder.resolve("old.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute(
                    "COPY (SELECT 'Fig' AS name, NULL::VARCHAR AS email, {city: 'Rome'} AS home) TO '" + file + "'");
        }
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath(file.toString())
                        .withPartitionPath("day=2026-01-31")
                        .withFileSizeInBytes(Files.size(file))
                        .withRecordCount(1)
                        .build())
                .commit();
        assertThat(against("{\"name\":\"Fig\",\"email\":null,\"home\":{\"city\":\"Rome\"},\"day\":\"2026-01-31\"}"))
                .containsExactly("1 0 0");
    }

    @Test
    void refusesAFolderThatACatalogHasTakenOver() throws IOException {
        fruit("t");
        shell.file("t/metadata/00003-5f0c.metadata.json", "{}");
        Shell.Ran ran = measure("'iceberg:t'");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("belongs to a catalog");
    }

    @Test
    void everyTypeEqualsTheSameInEachFileFormat() throws Exception {
        Map<String, String> types = TypeMatrix.names("""
            bigint long; decimal decimal(22,2); double; float; boolean; string; numeral string; char string
            binary; date; timestamp; timestamptz; time; timetz time; uuid""");
        List<TypeMatrix.Place> places = new ArrayList<>(new FilePlaces(shell.folder).all());
        places.add(new TypeMatrix.Place(
                "iceberg", true, column -> types.containsKey(column.type()), (name, columns, second) -> {
                    List<Types.NestedField> fields =
                            new ArrayList<>(List.of(required(1, "id", Types.IntegerType.get())));
                    for (TypeMatrix.Column column : columns) {
                        Type type = Types.fromPrimitiveString(types.get(column.type()));
                        int id = 2 * fields.size();
                        fields.add(optional(
                                id,
                                column.name(),
                                switch (column.shape()) {
                                    case ALONE -> type;
                                    case LIST -> Types.ListType.ofOptional(id + 1, type);
                                    case STRUCT -> Types.StructType.of(optional(id + 1, "v", type));
                                }));
                    }
                    Table table = IcebergTables.create(
                            shell, name, new Schema(fields), PartitionSpec.unpartitioned(), Map.of());
                    for (int row = 0; row < 2; row++) {
                        List<Object> values = new ArrayList<>(List.of(row + 1));
                        for (TypeMatrix.Column column : columns) {
                            Object value = column.typed(column.texts(second).get(row));
                            values.add(
                                    switch (column.shape()) {
                                        case ALONE -> value;
                                        case LIST -> Arrays.asList(value, null);
                                        case STRUCT ->
                                            IcebergTables.row(
                                                    table.schema()
                                                            .findType(column.name())
                                                            .asStructType()
                                                            .asSchema(),
                                                    value);
                                    });
                        }
                        IcebergTables.append(table, IcebergTables.row(table.schema(), values.toArray()));
                    }
                    return "'iceberg:" + name + "'";
                }));
        TypeMatrix.assertEveryPairAgrees(shell, places);
        ConnectorContract.assertHolds(shell, places.get(places.size() - 1));
    }

    @Test
    void twoSnapshotsCanBeSetAgainstEachOther() throws IOException {
        Table table = fruit("t");
        long first = table.currentSnapshot().snapshotId();
        IcebergTables.append(table, IcebergTables.row(FRUIT, 3L, "Fig"));
        table.updateSchema().renameColumn("name", "title").commit();
        assertThat(shell.dq("diff iceberg:t iceberg:t --key id --format json --set snapshot=" + first)
                        .each("m.matched m.extra m.sourceOnlyColumns"))
                .containsExactly("2 1 [\"name\"]");
        assertThat(shell.dq("profile iceberg:t --set snapshot=1").err())
                .contains("has no snapshot 1", Long.toString(first));
    }
}
