package dq.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.Bash;
import dq.cli.OnKafka;
import dq.cli.Shell;
import dq.connector.jdbc.Database;
import dq.griffin.GriffinFiles;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sources that executors read in slices are what they are to the embedded engine, positions included. */
@Tag("servers")
@ExtendWith(LocalSpark.class)
class SparkSourcesTest extends OnKafka {
    private static final long OLD = 1_600_000_020_000L;
    private static final String EVERYTHING =
            " --check '{type: duplication, columns: [name]}' --check '{type: completeness}'";

    @Test
    void aFolderOfCsvFilesWhoseHeadersDiffer() throws IOException {
        Files.createDirectories(shell.folder.resolve("in/day=1"));
        Files.createDirectories(shell.folder.resolve("in/day=2"));
        shell.file("in/day=1/a.csv", "id;name\n1;\"a\nb\"\n2;\n3;x;y\n")
                .file("in/day=2/b.csv", "NAME,id,more\nc,4,\nc,5,z\n");
        assertThat(BothEngines.agree(shell, "measure in" + EVERYTHING).each("m.total m.bad"))
                .containsExactly("4 1");
    }

    @Test
    void anEmptyFileAndAMissingOne() throws IOException {
        shell.file("s.jsonl", "");
        assertThat(BothEngines.agree(shell, "measure s.jsonl --check '{type: profiling, columns: [a]}'" + EVERYTHING)
                        .exit())
                .isEqualTo(1);
        assertThat(BothEngines.agree(shell, "measure none.jsonl" + EVERYTHING).exit())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"false, 303", "true, 301"})
    void aTopicWithTombstonesAndJunk(boolean latest, String rows) throws Exception {
        create(source, 3);
        shell.dq("gen --count 300 --seed 1 --start-time 2020-01-01 --to kafka:" + source);
        send(source, 1, OLD, "{\"name\":1}", null, "junk", "{\"name\":1.0}", "{}");
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: '${S}', latest-per-key: %s}}, measures: [{type: duplication, columns: [name]}, {type: freshness}]}"
                        .formatted(latest));
        assertThat(BothEngines.agree(shell, "measure").each("m.total sources.s.malformed"))
                .containsExactly(rows + " 1");
    }

    @Test
    void aDatabaseTable() throws Exception {
        Database database = Database.postgres()
                .execute(
                        "create table t (id int, name text, at timestamp)",
                        "insert into t values (1, 'a', '2024-03-31 02:30'), (2, 'a', null)");
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: '%s', table: t}}, measures: [{type: duplication, columns: [name]}, {type: profiling, columns: [at]}]}"
                        .formatted(database.address()));
        assertThat(BothEngines.agree(shell, "measure").each("m.total m.bad")).containsExactly("2 1");
    }

    @Test
    void aStreamClaimsAcrossWindowsAndRestarts() throws Exception {
        create(source, 2);
        create(target, 1);
        shell.file("dq.yaml", """
                sources: {s: '${S}', t: '${T}'}
                measures:
                  - {type: accuracy, source: s, target: t, key: [id]}
                  - {type: duplication, source: s, columns: [id], lookback: 1m}
                stream: {window: 1m, grace: 30s, checkpoint: '${place}'}
                """);
        String run = "measure --once --var place=ENGINE";
        send(source, 0, OLD, "{\"id\":1,\"v\":1}", "{\"id\":2,\"v\":2}", "junk");
        send(source, 1, OLD + 1, "{\"id\":3,\"v\":3}", null);
        send(source, 0, OLD + 60_000, "{\"id\":2,\"v\":2}");
        send(target, 0, OLD + 2, "{\"id\":1,\"v\":9}");
        send(target, 0, OLD + 61_000, "{\"id\":2,\"v\":2}", "{\"id\":7}");
        assertThat(BothEngines.agree(shell, run).each("m.matched m.changed m.missing m.extra measures.1.metrics.bad"))
                .containsExactly("1 1 1 0 0", "0 0 1 1 1");

        send(source, 1, OLD, "{\"id\":8}");
        send(source, 1, OLD + 120_000, "{\"id\":9}");
        assertThat(BothEngines.agree(shell, run).each("m.missing sources.s.late"))
                .containsExactly("1 1");
    }

    @Test
    void changeTopicsInABatchAndInAStream() throws Exception {
        create(source, 1);
        create(target, 1);
        String event = "{\"op\":\"u\",\"after\":{\"id\":1,\"n\":%s,\"body\":\"%s\"}}";
        String delete = "{\"op\":\"d\",\"before\":{\"id\":1}}";
        send(source, 0, OLD, event.formatted(1, "a"), event.formatted(2, "a"));
        send(source, 0, OLD + 60_000, event.formatted(5, "a"), delete, null, event.formatted(6, "a"));
        send(target, 0, OLD + 61_000, event.formatted(5, "__debezium_unavailable_value"), event.formatted(1, "a"));
        String rules = """
            sources:
              s: {from: '${S}', envelope: debezium, latest-per-key: false}
              t: {from: '${T}', envelope: debezium, latest-per-key: false}
            measures:
            - {type: accuracy, source: s, target: t, key: [id], ordered: true%s}
            - {type: sequence, source: s, column: n, per: [id]}
            """;
        shell.file("dq.yaml", rules.formatted(", compare: [n], settle: 0s"));
        assertThat(BothEngines.agree(shell, "measure")
                        .each("m.missing m.reordered m.inFlight measures.1.metrics.skipped"))
                .containsExactly("3 1 0 2");
        shell.file("dq.yaml", rules.formatted(", compare: [n, body]") + "stream: {window: 1m, checkpoint: '${place}'}");
        assertThat(BothEngines.agree(shell, "measure --once --var place=ENGINE")
                        .each("m.total measures.1.metrics.skipped"))
                .containsExactly("2 0", "3 2");
    }

    @Test
    void fieldTimeIsRefusedByName() throws Exception {
        create(source, 1);
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: '${S}', time: at}}, measures: [{type: completeness}], stream: {window: 1m}}");
        Shell.Ran ran = shell.dq("measure --once --engine spark");
        assertThat(ran.err()).contains("s has a time key, but on Spark a stream is cut by Kafka timestamps");
        assertThat(ran.exit()).isEqualTo(2);
    }

    @Test
    void aGriffinJob() throws IOException {
        new GriffinFiles(shell.folder).copyExamples(Bash.CHECKOUT);
        assertThat(BothEngines.agree(shell, "measure --config accuracy.json").out())
                .contains("\"matched\"");
        assertThat(BothEngines.agree(shell, "measure --config profiling.json").exit())
                .isZero();
    }
}
