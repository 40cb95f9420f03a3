package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.griffin.GriffinFiles;
import dq.io.hdfs.MiniHdfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Griffin's streaming jobs, on a real broker. Each starts from the example. */
@Tag("servers")
class GriffinStreamTest extends OnKafka {
    private static final String RUN = "measure --config streaming.json --env env.json --once";
    private static final long START = 1_600_000_020_000L;

    @RegisterExtension
    final MiniHdfs hdfs = new MiniHdfs();

    private GriffinFiles griffin;

    @BeforeEach
    void pointTheExampleAtTheBroker() throws IOException {
        griffin = new GriffinFiles(shell.folder);
        griffin.copyExamples(Bash.CHECKOUT);
        edit("localhost:9092", shell.environment.get("DQ_BOOTSTRAP_SERVER"));
        edit("\"source\"", "\"" + source + "\"");
        edit("\"target\"", "\"" + target + "\"");
    }

    private void edit(String pattern, String other) throws IOException {
        assertThat(shell.read("streaming.json")).containsPattern(pattern);
        shell.file("streaming.json", shell.read("streaming.json").replaceAll(pattern, other));
    }

    /** Runs these rules in place of the example's, and returns each window's {@code value}. */
    private List<String> values(String rules) throws IOException {
        edit("(?s)\"rules\": \\[.*\\]\\s*},", "\"rules\": [" + rules + "]},");
        Shell.Ran ran = shell.dq(RUN);
        assertThat(ran.exit()).as(ran.out() + ran.err()).isZero();
        List<String> values = new ArrayList<>();
        for (Path window : griffin.folders("results/fruit_stream")) {
            values.add(Shell.pick(Files.readString(window.resolve("_METRICS")), "value")
                    .replace('"', '\''));
        }
        return values;
    }

    @Test
    void theMissesOnHdfsAddUpToTheRecordsChanged() throws Exception {
        shell.file("env.json", shell.read("env.json").replace("\"results\"", "\"" + hdfs.address() + "\""));
        shell.dq("gen --count 3000 --rate 20 --seed 1 --start-time 2020-09-13T12:27:00Z --to kafka:" + source);
        shell.dq("transform --once --seed 2 --from kafka:%1$s --to kafka:%2$s --group %1$s".formatted(source, target));
        Shell.eventually(() -> consume(target).size() == 3000);
        List<String> changed = consume(target).stream()
                .map(record -> new String(record.value(), UTF_8))
                .filter(value -> Shell.pick(value, "name").contains("_"))
                .map(value -> Shell.pick(value, "id"))
                .toList();

        Shell.Ran ran = shell.dq(RUN);

        assertThat(ran.exit()).as(ran.err()).isZero();
        long total = 0;
        long misses = 0;
        List<String> lost = new ArrayList<>();
        for (long tmst : List.of(START, START + 60_000, START + 120_000)) {
            String folder = "fruit_stream/" + tmst + "/";
            String metrics = hdfs.read(folder + "_METRICS");
            assertThat(Shell.pick(metrics, "name tmst")).isEqualTo("fruit_stream " + tmst);
            assertThat(hdfs.read(folder + "_START")).isEqualTo(Shell.pick(metrics, "metadata.applicationId"));
            assertThat(hdfs.read(folder + "_FINISH")).isEmpty();
            total += Long.parseLong(Shell.pick(metrics, "value.total_count"));
            misses += Long.parseLong(Shell.pick(metrics, "value.miss_count"));
            hdfs.read(folder + "lost").lines().forEach(line -> lost.add(Shell.pick(line, "id")));
        }
        assertThat(total).isEqualTo(3000);
        assertThat(misses).isPositive().isEqualTo(changed.size());
        assertThat(lost).containsExactlyElementsOf(changed);
        assertThat(shell.dq(RUN).out()).doesNotContain("metrics:");
    }

    @ParameterizedTest
    @CsvSource({"sent.id = received.id", "abs(sent.id) = abs(received.id)"})
    void aCounterpartMayComeUntilTheSourcesTimeRangeHasPassed(String rule) throws Exception {
        create(source, 1);
        create(target, 1);
        send(source, 0, START, "{\"id\":1}", "{\"id\":1}", "{\"id\":2}", "{\"id\":null}");
        send(target, 0, START + 179_000, "{\"id\":1}");
        send(target, 0, START + 181_000, "{\"id\":2}");
        assertThat(values("{\"dq.type\": \"accuracy\", \"rule\": \"" + rule + "\"}"))
                .first()
                .isEqualTo("{'total':4,'miss':1,'matched':3,'matchedFraction':0.75}");
    }

    @Test
    void aRuleOnFieldsThatNoRecordHasWritesNoMetrics() throws Exception {
        create(source, 1);
        create(target, 1);
        send(source, 0, START, "{\"other\":1}");
        Shell.Ran ran = shell.dq(RUN);
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.out() + ran.err()).contains("none of the columns");
        assertThat(shell.folder.resolve("results/fruit_stream/" + START + "/_METRICS"))
                .doesNotExist();
    }

    @Test
    void theOtherRulesMeasureEachWindow() throws Exception {
        create(source, 1);
        create(target, 1);
        send(source, 0, START + 500, "{\"n\":1,\"at\":" + START + "}", "{\"n\":1}");
        send(source, 0, START + 60_000, "{\"n\":null,\"at\":" + START + "}", "{\"n\":5,\"at\":" + (START + 2000) + "}");
        assertThat(values("""
                {"dq.type": "profiling", "rule": "n.max()"},
                {"dq.type": "completeness", "rule": "n"},
                {"dq.type": "distinct", "rule": "n", "details": {"with.accumulate": false}},
                {"dq.type": "timeliness", "rule": "at", "details": {"total": "timed"}},
                {"dsl.type": "spark-sql", "rule": "SELECT __tmst, sum(n) AS s FROM sent GROUP BY __tmst", "out": [{"type": "metric"}]}"""))
                .containsExactly(
                        "{'n_max':1,'total':2,'incomplete':0,'complete':2,'distinct':1,'timed':1,'avg':500,'s':2}",
                        "{'n_max':5,'total':2,'incomplete':1,'complete':1,'distinct':2,'timed':2,'avg':59000,'s':5}");
    }

    @Test
    void oldSettingsBecomeTheStreams() throws IOException {
        edit("smallest", "largest");
        edit("\"group.id\"", "\"zookeeper.connect\": \"localhost:2181\", \"client.id\"");
        assertThat(shell.dq("convert --config streaming.json --env env.json").out())
                .contains(
                        "window: 1m\n  grace: 2m\n  start: latest",
                        "properties:\n      client.id: fruit-quality\n    infer");
    }
}
