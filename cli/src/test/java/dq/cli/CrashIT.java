package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.kafka.TopicMetadata;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real processes, really killed. Each is killed once it has visibly done some of the work. */
@Tag("servers")
class CrashIT extends OnKafka {
    @Test
    void throughKillsEachRecordArrivesOnceAndEachWindowLandsOnce() throws Exception {
        shell.file(
                "dq.yaml",
                "{name: j, sources: {s: '${S}', t: '${T}'}, measures: [{type: accuracy, source: s, target: t, key: [id]}], stream: {window: 5s}, sinks: [out]}");
        shell.dq("gen --count 200000 --start-time 2020-01-01 --to kafka:" + source);
        shell.dq("gen --count 0 --to kafka:" + target);
        String transform =
                "transform --from kafka:%1$s --to kafka:%2$s --group %1$s --seed 1 --once".formatted(source, target);
        try (TopicMetadata topics = clients().topics()) {
            for (int kill = 0; kill < 2; kill++) {
                Callable<Long> written = () -> topics.highWatermarks(List.of(new TopicPartition(target, 0)))
                        .values()
                        .iterator()
                        .next();
                long before = written.call();
                assertThat(killOnce(transform, () -> written.call() > before + 30_000))
                        .isEqualTo(137);
            }
        }
        shell.dq(transform);
        List<ConsumerRecord<byte[], byte[]>> records = consume(target);
        assertThat(records).hasSize(200_000);
        for (int kill = 0; kill < 3; kill++) {
            int before = results().size();
            assertThat(killOnce("measure --once", () -> results().size() > before + 2))
                    .isEqualTo(137);
        }
        shell.dq("measure --once");
        assertThat(results().stream().map(json -> Shell.pick(json, "m.total m.missing m.extra")))
                .hasSize(40)
                .containsOnly("5000 0 0");
        assertThat(results().stream()
                        .mapToLong(json -> Long.parseLong(Shell.pick(json, "m.changed")))
                        .sum())
                .isEqualTo(records.stream()
                        .filter(record -> new String(record.value(), UTF_8).matches(".*_\\d\".*"))
                        .count());
    }

    @Test
    void sigtermEndsALiveStreamCleanlyAndTheNextRunRepeatsNothing() throws Exception {
        shell.file("dq.yaml", "{sources: {s: '${S}'}, measures: [{type: completeness}], stream: {window: 1h}}");
        shell.dq("gen --start-time 2020-01-01 --to kafka:" + source);
        Shell.Ran ran = Bash.run(shell, """
                dq measure --format json > first & pid=$!
                until [ -s first ]; do kill -0 $pid || exit; sleep 0.1; done
                kill $pid; wait $pid; echo $?
                dq measure --once; ls "$TMPDIR"
                """);
        assertThat(ran.out()).as(ran.err()).isEqualTo("0\n");
    }

    @Test
    void aFollowerThatIsKilledLosesNoLineThoughTheLogRotates() throws Exception {
        shell.dq("gen --count 0 --to kafka:" + target);
        List<String> lines = shell.dq("gen counter --count 60000").out().lines().toList();
        shell.file("app.log", String.join("\n", lines.subList(0, 40_000)) + "\n");
        String follow = "transform copy --from app.log --follow --to kafka:" + target;
        assertThat(killOnce(follow, () -> !consume(target).isEmpty())).isEqualTo(137);
        Files.move(shell.folder.resolve("app.log"), shell.folder.resolve("app.log.1"));
        shell.file("app.log", String.join("\n", lines.subList(40_000, 60_000)) + "\n");
        shell.dq(follow + " --once");
        assertThat(consume(target).stream()
                        .map(record -> new String(record.value(), UTF_8))
                        .distinct()
                        .toList())
                .isEqualTo(lines);
    }

    @Test
    void throughKillsAFilterPutsEachRecordInExactlyOneOutput() throws Exception {
        String dead = target + "-dead";
        create(target, 1);
        shell.dq("gen --count 600000 --to kafka:" + source);
        String filter =
                "filter --check '{type: validity, require: id %% 7 > 0}' --from kafka:%1$s --to kafka:%2$s --dead-letter kafka:%3$s --group %1$s --once"
                        .formatted(source, target, dead);
        try (TopicMetadata topics = clients().topics()) {
            TopicPartition good = new TopicPartition(target, 0);
            for (int kill = 0; kill < 3; kill++) {
                long before = topics.highWatermarks(List.of(good)).get(good);
                assertThat(killOnce(
                                filter,
                                () -> topics.highWatermarks(List.of(good)).get(good) > before + 40_000))
                        .isEqualTo(137);
            }
        }
        shell.dq(filter);
        Function<String, List<Long>> ids = topic -> consume(topic).stream()
                .map(record -> Long.valueOf(Shell.pick(new String(record.value(), UTF_8), "id")))
                .toList();
        Map<Boolean, List<Long>> expected =
                ids.apply(source).stream().collect(Collectors.partitioningBy(id -> id % 7 > 0));
        assertThat(ids.apply(target).equals(expected.get(true)))
                .as("the good records")
                .isTrue();
        assertThat(ids.apply(dead).equals(expected.get(false)))
                .as("the dead letters")
                .isTrue();
    }

    private int killOnce(String line, Callable<Boolean> progressed) throws Exception {
        Process process = Bash.start(shell, "exec dq " + line);
        try {
            Shell.eventually(() -> progressed.call() || !process.isAlive());
        } finally {
            process.destroyForcibly();
        }
        return process.waitFor();
    }

    private List<String> results() throws IOException {
        List<String> results = new ArrayList<>();
        for (File window : Objects.requireNonNullElse(
                shell.folder.resolve("out/j").toFile().listFiles(), new File[0])) {
            Path result = window.toPath().resolve("result.json");
            if (Files.exists(result)) {
                results.add(Files.readString(result));
            }
        }
        return results;
    }
}
