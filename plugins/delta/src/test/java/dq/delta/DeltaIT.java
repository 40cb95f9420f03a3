package dq.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.Bash;
import dq.cli.ConnectorContract;
import dq.cli.FilePlaces;
import dq.cli.InShell;
import dq.cli.Installed;
import dq.cli.Shell;
import dq.cli.TypeMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads tables that Delta's own writer has made on Spark. */
@Tag("servers")
class DeltaIT extends InShell {
    private static Process spark;

    @BeforeAll
    static void startSpark(@TempDir Path folder) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                        "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                        "-cp",
                        System.getenv("SPARK_HOME") + "/jars/*:"
                                + requireNonNull(System.getenv("EXTRA_JARS"), "source .ci/install first") + "/*",
                        Path.of("src/test/resources/SqlLoop.java")
                                .toAbsolutePath()
                                .toString())
                .directory(folder.toFile())
                .redirectError(folder.resolve("spark.log").toFile());
        command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        spark = command.start();
    }

    @AfterAll
    static void stopSpark() throws InterruptedException {
        spark.destroyForcibly().waitFor();
    }

    /** Runs statements in which "@" stands for the table in this folder. */
    private void sql(String folder, String... statements) throws IOException {
        for (String statement : statements) {
            spark.outputWriter(UTF_8)
                    .append(statement
                            .replace("@", "delta.`" + shell.folder.resolve(folder) + "`")
                            .replace('\n', ' '))
                    .append('\n')
                    .flush();
            assertThat(spark.inputReader(UTF_8).readLine()).as(statement).isEqualTo("done");
        }
    }

    @Test
    void deletionVectorsRenamedColumnsPartitionsAndVersionsAreFollowed() throws Exception {
        sql(
                "t",
                """
                CREATE TABLE @ USING delta PARTITIONED BY (shop) TBLPROPERTIES ('delta.enableDeletionVectors' = true,
                  'delta.columnMapping.mode' = 'name', 'delta.checkpointInterval' = 3)
                AS SELECT id, element_at(array('a b/%', NULL), int(id % 2) + 1) AS shop, named_struct('qty', id) AS line, map('k', id) AS tags FROM range(100)""",
                "DELETE FROM @ WHERE id IN (3, 4)",
                "UPDATE @ SET line.qty = -1 WHERE id = 7",
                "ALTER TABLE @ RENAME COLUMN line TO item",
                "DELETE FROM @ WHERE id = 8");
        try (Stream<Path> files = Files.walk(shell.folder.resolve("t"))) {
            assertThat(files.map(Path::toString).collect(joining(" "))).contains("deletion_vector", ".checkpoint.");
        }
        String check = " measure delta:t --format json --check '{type: profiling, columns: [shop, item.qty, tags.k]}'";
        assertThat(Bash.run(shell, Installed.dq(shell, "delta") + check).out())
                .contains("\"total\":97", "\"nulls\":49", "a b/%", "\"sum\":4927", "\"sum\":4935");
        assertThat(shell.dq("measure delta:t --format json --check '{type: duplication, columns: [shop]}'")
                        .each("m.total m.distinct m.nullKeys"))
                .containsExactly("97 1 49");
        assertThat(shell.dq("measure delta:t --format json --check '{type: volume}'")
                        .each("m.total"))
                .containsExactly("97");

        Shell.Ran diff = shell.dq("diff delta:t delta:t --set version=0 --set-target version=2 --key id --format json");
        assertThat(diff.each("m.matched m.changed m.missing m.extra"))
                .as(diff.err())
                .containsExactly("97 1 2 0");
        assertThat(shell.dq("profile delta:t --set version=9").err()).contains("Cannot read delta:t", "9");
        assertThat(shell.dq("profile t").err()).contains("write delta: before its path");
    }

    @Test
    void everyTypeEqualsTheSameInEachFileFormat() throws Exception {
        Map<String, String> types = TypeMatrix.names("""
                bigint; decimal decimal(22,2); double; float; boolean; string; numeral string; char string; binary; date
                timestamp timestamp_ntz; timestamptz timestamp; uuid string""");
        TypeMatrix.Place delta = new TypeMatrix.Place(
                "delta", true, column -> types.containsKey(column.type()), (table, columns, second) -> {
                    sql(
                            table,
                            "CREATE TABLE @ USING delta AS "
                                    + Stream.of(0, 1)
                                            .map(row -> columns.stream()
                                                    .map(column -> {
                                                        String text = column.texts(second)
                                                                .get(row);
                                                        String value =
                                                                column.type().equals("binary")
                                                                        ? "unhex('" + text.substring(2) + "')"
                                                                        : "cast(r'" + text + "' AS "
                                                                                + types.get(column.type()) + ")";
                                                        return column.shape()
                                                                        .format(
                                                                                List.of(
                                                                                        "%s",
                                                                                        "array(%s, NULL)",
                                                                                        "named_struct('v', %s)"),
                                                                                value)
                                                                + " AS " + column.name();
                                                    })
                                                    .collect(joining(", ", "SELECT " + (row + 1) + " AS id, ", "")))
                                            .collect(joining(" UNION ALL ")));
                    return "delta:" + table;
                });
        TypeMatrix.assertEveryPairAgrees(
                shell,
                Stream.concat(new FilePlaces(shell.folder).all().stream(), Stream.of(delta))
                        .toList());
        ConnectorContract.assertHolds(shell, delta);
    }
}
