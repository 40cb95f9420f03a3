package dq.stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class WindowSumTest {
    private static final String MEASURES = "measures: [{type: accuracy, source: s, target: t, key: [id]}]\n";
    private static final List<String> METRICS = List.of("total", "matched", "changed", "missing", "extra");

    private record Arrival(double at, String topic, int partition, double time, String value) {}

    /** Keys are unique. A counterpart is no earlier than its source, and everything arrives within the source's grace. */
    private static List<Arrival> arrivals(Random random) {
        List<Arrival> arrivals = new ArrayList<>();
        for (int id = 0; id < 60; id++) {
            double time = random.nextInt(40);
            double room = Math.floor(time / 10) * 10 + 10 + 15 - time;
            double later = time + random.nextInt((int) room);
            int fate = id < 2 ? 9 : random.nextInt(10);
            if (fate != 0) {
                arrivals.add(new Arrival(
                        time + random.nextDouble() * room, "s", random.nextInt(2), time, "{'id':" + id + ",'v':1}"));
            }
            if (fate != 1) {
                arrivals.add(new Arrival(
                        later + random.nextDouble() * (time + room - later),
                        "t",
                        random.nextInt(2),
                        later,
                        "{'v':" + (fate < 4 ? 2 : 1) + ",'id':" + id + "}"));
            }
        }
        arrivals.sort(Comparator.comparingDouble(Arrival::at));
        return arrivals;
    }

    /**
     * A few keys have many versions, each with a value of its own. A version is lost, changed or delivered, and only one kind
     * of fault strikes a key, since a batch pairs a lost version with any changed one.
     */
    private static List<Arrival> versions(Random random) {
        List<Arrival> arrivals = new ArrayList<>();
        for (int version = 0; version < 60; version++) {
            int id = version % 4;
            double time = random.nextInt(40);
            double room = Math.floor(time / 10) * 10 + 10 + 15 - time;
            double later = time + random.nextInt((int) room);
            boolean faulty = version > 3 && random.nextInt(4) == 0;
            arrivals.add(new Arrival(time, "s", id % 2, time, "{'id':%s,'v':%s}".formatted(id, version)));
            if (!faulty || id > 1) {
                // All changed values of a key are equal, so that it does not matter which is paired with which version.
                double at = faulty ? time : later;
                arrivals.add(new Arrival(at, "t", id % 2, at, "{'id':%s,'v':%s}".formatted(id, faulty ? -1 : version)));
            }
        }
        arrivals.sort(Comparator.comparingDouble(Arrival::at));
        return arrivals;
    }

    @Property(seed = "11", tries = 10, shrinking = ShrinkingMode.OFF)
    void windowsAddUpToTheBatchWhateverTheOrderAndTheCrashes(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        assertWindowsAddUp(arrivals(random), "window: 10s, grace: 15s", random);
    }

    @Property(seed = "12", tries = 8, shrinking = ShrinkingMode.OFF)
    void windowsAddUpToTheBatchWhenKeysRepeat(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        assertWindowsAddUp(versions(random), "window: 10s, grace: 15s", random);
    }

    @Property(seed = "13", tries = 4, shrinking = ShrinkingMode.OFF)
    void windowsAddUpToTheBatchWhenTheirLaterPanesAreIndexed(@ForAll long seed, @ForAll boolean keysRepeat)
            throws IOException {
        Random random = new Random(seed);
        assertWindowsAddUp(keysRepeat ? versions(random) : arrivals(random), "window: 2s, grace: 25s", random);
    }

    private static void assertWindowsAddUp(List<Arrival> arrivals, String timing, Random random) throws IOException {
        try (StreamFixture stream = new StreamFixture("name: j\nsources: {s: 'kafka:s', t: 'kafka:t'}\nstream: {"
                + timing + "}\nsinks: [out]\n" + MEASURES)) {
            Set<String> printed = new HashSet<>();
            for (Arrival arrival : arrivals) {
                if (random.nextInt(15) == 0) {
                    stream.crashAfter(random.nextInt(12));
                    printed.addAll(stream.run(arrival.at()));
                }
                stream.add(arrival.topic(), arrival.partition(), arrival.time(), arrival.value());
            }
            stream.crashAfter(random.nextInt(15));
            printed.addAll(stream.run(100));
            printed.addAll(stream.run(101));

            List<String> kept = lines(stream.work.path("out"), "result.json");
            assertThat(kept).as("a result that is repeated is the same").containsExactlyInAnyOrderElementsOf(printed);
            for (String topic : List.of("s", "t")) {
                stream.work.file(
                        topic + ".jsonl",
                        arrivals.stream()
                                .filter(arrival -> arrival.topic().equals(topic))
                                .map(arrival -> arrival.value().replace('\'', '"'))
                                .collect(joining("\n")));
            }
            JsonNode batch = stream.work.run("sources: {s: s.jsonl, t: t.jsonl}\n" + MEASURES);
            for (String metric : METRICS) {
                String path = "/measures/0/metrics/" + metric;
                assertThat(kept.stream()
                                .mapToLong(
                                        json -> Workspace.parse(json).at(path).asLong())
                                .sum())
                        .as(metric)
                        .isEqualTo(batch.at(path).asLong());
            }
            assertThat(lines(stream.work.path("out"), "accuracy.jsonl"))
                    .hasSameSizeAs(stream.work.badRecords("accuracy"));
        }
    }

    private static List<String> lines(Path folder, String name) throws IOException {
        List<String> lines = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(path -> path.endsWith(name)).toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }
}
