package dq.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.OnKafka;
import dq.cli.Shell;
import dq.io.hdfs.MiniHdfs;
import dq.kafka.TopicMetadata;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("servers")
class IcebergTargetTest extends OnKafka {
    private String copy() {
        return "transform copy --from kafka:%1$s --group %1$s --to iceberg:t".formatted(source);
    }

    private List<Object> column(String name) throws IOException {
        return IcebergTables.column(shell, "t", name);
    }

    @Test
    void resumesFromTheTableWhateverTheGroupSaysAndMovesTheGroupAlong() throws Exception {
        create(source, 2);
        send(source, 0, null, "a", null, "b");
        shell.dq("transform copy --once --from kafka:%1$s --group %1$s".formatted(source));
        shell.dq(copy() + " --once");
        long first = IcebergTables.load(shell, "t").currentSnapshot().snapshotId();
        send(source, 1, null, "c");
        shell.dq(copy() + " --once");
        assertThat(shell.dq(copy() + " --once").err()).contains("has already read all");
        assertThat(column("log")).containsExactlyInAnyOrder("a", "b", "c");
        Table table = IcebergTables.load(shell, "t");
        assertThat(table.snapshots()).hasSize(2);
        assertThat(Shell.pick(
                        table.currentSnapshot().summary().get("dq.position.%1$s:kafka:%1$s".formatted(source)),
                        "version partition-0 partition-1"))
                .isEqualTo("1 3 1");
        try (TopicMetadata topics = clients().topics()) {
            assertThat(topics.committed(source)).containsEntry(new TopicPartition(source, 1), 1L);
        }

        table.manageSnapshots().rollbackTo(first).commit();
        shell.dq(copy() + " --once");
        assertThat(column("log")).as("after a rollback").containsExactlyInAnyOrder("a", "b", "c");

        table.refresh();
        table.newAppend().commit();
        table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        shell.dq(copy() + " --once");
        assertThat(column("log")).as("after expiry").containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void refusesToGoOnAfterARollbackPastItsFirstCommit() throws Exception {
        create(source, 1);
        send(source, 0, null, "a");
        shell.pipe("older", "transform copy --to iceberg:t");
        Table table = IcebergTables.load(shell, "t");
        long before = table.currentSnapshot().snapshotId();
        assertThat(shell.dq(copy() + " --once").exit()).isZero();
        table.refresh();
        table.manageSnapshots().rollbackTo(before).commit();
        Shell.Ran ran = shell.dq(copy() + " --once");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("was rolled back", "another --group");
    }

    @Test
    void refusesTheOffsetsOfAnEarlierTopicOfTheSameName() throws Exception {
        create(source, 1);
        send(source, 0, null, "a");
        shell.dq(copy() + " --once");
        try (Admin admin = admin()) {
            admin.deleteTopics(List.of(source)).all().get();
        }
        create(source, 1);
        send(source, 0, null, "b", "c");
        Shell.Ran ran = shell.dq(copy() + " --once");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("not the topic that was read before");
    }

    @Test
    void ofTwoWritersOfOneInputTheSecondToCommitAddsNothing() throws Exception {
        create(source, 1);
        send(source, 0, null, "a", "b");
        send(source, 0, null, "c");
        String slow =
                copy().replace("copy", "nginx --dead-letter -").replace("iceberg:t", "iceberg:t --commit-every 1h");
        shell.dq("gen nginx --count 5 --to kafka:" + source);
        try (Shell.Running late = shell.start(slow)) {
            Shell.eventually(() -> late.soFar().err().contains("no nginx line"));
            assertThat(shell.dq(slow + " --once").exit()).isZero();
            Shell.Ran ran = late.stop();
            assertThat(ran.exit()).isEqualTo(3);
            assertThat(ran.err()).contains("Another transform");
        }
        assertThat(column("status")).hasSize(5);
    }

    @Test
    void commitsAFollowedFileWhileItRunsAndKeepsItsPosition() throws Exception {
        shell.file("app.log", "1\n");
        String follow = "transform copy --from app.log --follow --to iceberg:t --commit-every 10ms";
        try (Shell.Running running = shell.start(follow)) {
            Shell.eventually(
                    () -> IcebergTables.count(shell, "t") == 1 || running.exit().isDone());
        }
        shell.file("app.log", "1\n2\n").dq(follow + " --once");
        assertThat(column("log")).containsExactlyInAnyOrder("1", "2");
        assertThat(shell.folder.resolve(".dq")).doesNotExist();
    }

    @Test
    void takesNoneOfAFileThatWasNotReadToItsEnd() throws Exception {
        shell.file("in.log", "1\n2\n");
        try (Shell.Running running = shell.start("transform copy --from in.log --to iceberg:t --delay 1h")) {
            assertThat(running.stop().err()).contains("none of it is in");
        }
        assertThat(column("log")).isEmpty();
    }

    @Test
    void givesAccessLinesTypedColumns() throws IOException {
        shell.pipe(
                "::1 - - [31/Jan/2026:08:00:00 +0800] \"GET /?q=caf%C3%A9 HTTP/1.1\" 200 43 \"-\" \"curl\"",
                "transform nginx --to iceberg:t");
        assertThat(column("time")).containsExactly(OffsetDateTime.parse("2026-01-31T00:00:00Z"));
        assertThat(column("params")).containsExactly(Map.of("q", "café"));
        assertThat(column("status")).containsExactly(200L);
        Shell.Ran other = shell.pipe("a line", "transform copy --to iceberg:t");
        assertThat(other.exit()).isEqualTo(3);
        assertThat(other.err()).contains("the records have log, and the table has remote_addr");
    }

    @Test
    void givesANewTableTheFieldsOfItsFirstRecords() throws IOException {
        shell.pipe("""
                {"id":1,"price":2,"tags":[1, {"a":"é"}],"big":12345678901234567890}
                {broken
                {"id":2,"price":2.5,"ripe":true,"tags":null}
                """, "transform --corrupt 0 --to iceberg:t");
        assertThat(IcebergTables.load(shell, "t").schema().columns().stream()
                        .map(field -> field.name() + " " + field.type()))
                .containsExactly("id long", "price double", "tags string", "big string", "ripe boolean");
        assertThat(column("tags")).containsExactly("[1, {\"a\":\"é\"}]", null);
        shell.dq("gen --count 3 --to iceberg:fruit");
        assertThat(IcebergTables.column(shell, "fruit", "id")).containsExactly(1L, 2L, 3L);
    }

    @Test
    void fillsAPartitionedTableAndSetsAsideWhatItCannotHold() throws IOException {
        Schema schema = new Schema(
                required(1, "id", Types.IntegerType.get()),
                optional(2, "at", Types.TimestampType.withZone()),
                optional(3, "price", Types.DecimalType.of(4, 2)),
                optional(4, "weight", Types.DoubleType.get()));
        IcebergTables.create(
                shell,
                "t",
                schema,
                PartitionSpec.builderFor(schema).day("at").build(),
                Map.of("write.format.default", "orc"));
        String misfits = """
                {"id":2147483648}
                {"id":1.5}
                {"id":"007"}
                {"id":1e999999999}
                {"price":1}
                {"id":3,"price":1.005}
                {"id":3,"price":100}
                {"id":3,"weight":9007199254740993}
                {"id":3,"at":"2026-01-31"}
                {"id":3,"colour":"red"}
                """;
        Shell.Ran ran = shell.pipe(
                "{\"id\":1,\"at\":\"2026-01-31T23:00:00-02:00\",\"price\":1.5}\n" + misfits + "{\"id\":2}\n",
                "transform --corrupt 0 --to iceberg:t --dead-letter dead.jsonl");
        assertThat(ran.err()).contains("12 read · 2 written", "10 unreadable", "id does not fit the type int");
        assertThat(shell.read("dead.jsonl")).isEqualTo(misfits);
        assertThat(column("price")).containsExactlyInAnyOrder(new BigDecimal("1.50"), null);
        assertThat(shell.folder.resolve("t/data/at_day=2026-02-01")).isDirectoryContaining("glob:**.orc");
    }

    @Test
    void setsAsideALineThatIsNotUtf8() throws IOException {
        Files.write(shell.folder.resolve("in.log"), new byte[] {'a', '\n', (byte) 0xC4, '\n'});
        assertThat(shell.dq("transform copy --from in.log --to iceberg:t").err())
                .contains("is not UTF-8");
        assertThat(column("log")).containsExactly("a");
    }

    @Test
    void makesNoTableInTheFolderOfACatalogsTable() throws IOException {
        Files.createDirectories(shell.folder.resolve("t/metadata"));
        Shell.Ran ran = shell.file("t/metadata/00000-a.metadata.json", "{}").dq("gen --to iceberg:t");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("a catalog");
    }

    @Nested
    class OnHdfs {
        @RegisterExtension
        final MiniHdfs hdfs = new MiniHdfs();

        @Test
        void writesAndReadsATable() {
            String table = "iceberg:" + hdfs.address() + "/t";
            shell.dq("gen --count 30 --to " + table);
            shell.dq("gen --count 10 --to " + table);
            assertThat(shell.dq("measure " + table + " --format json --check '{type: duplication, columns: [id]}'")
                            .each("m.total m.duplicate"))
                    .containsExactly("40 10");
        }
    }
}
