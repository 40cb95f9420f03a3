package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Tasks;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;

class DriftTest extends OnKafka {
    private static final Instant MONDAY = Instant.parse("2026-01-05T06:00:00Z");

    private static String orders(int day, int unit, List<String> shops) {
        Random random = new Random(day);
        return IntStream.range(0, 300 * shops.size())
                .mapToObj(i -> "batch-%s,%s,%s,%s.5"
                        .formatted(
                                (char) ('a' + day),
                                day * 1000 + i,
                                shops.get(i % shops.size()),
                                unit * random.nextInt(10, 40)))
                .collect(joining("\n", "batch,id,shop,price\n", "\n"));
    }

    private Shell.Ran run(int day, String data, String flags) throws IOException {
        return shell.file("s.csv", data).dq("measure --at " + MONDAY.plus(Duration.ofDays(day)) + " " + flags);
    }

    private String kinds(int day, String data) throws IOException {
        return run(day, data, "--format json")
                .each("status measures.3.metrics.findings.0.kind measures.3.metrics.findings.1.kind")
                .get(0);
    }

    @Test
    void theRulesOfInitLearnWarnAndAcceptANewNormal() throws IOException {
        List<String> shops = List.of("a", "b");
        shell.file("s.csv", orders(0, 1, shops))
                .file("dq.yaml", shell.dq("init s.csv").out());
        assertThat(run(0, orders(0, 1, shops), "").out()).containsPattern("pass +drift +learning");
        for (int day = 1; day < 9; day++) {
            assertThat(kinds(day, orders(day, 1, shops))).isEqualTo("pass - -");
        }
        assertThat(kinds(9, orders(8, 1, shops))).isEqualTo("warn repeated -");
        assertThat(run(10, orders(10, 100, shops), "--report r.html").out())
                .containsPattern("price: median 2,\\d+, usually 2\\d.* \\(100 times as large\\)");
        assertThat(Html.text(shell.read("r.html"))).containsSubsequence("price: median", "expected this run", "up to ");
        assertThat(Html.charts(shell.read("r.html")).stream()
                        .map(chart -> Shell.pick(chart, "low.10 high.10").replace(".0", "")))
                .contains("570 630");
        assertThat(kinds(11, orders(11, 100, shops))).isEqualTo("warn distribution -");
        assertThat(shell.dq("history --accept s-1").exit()).isEqualTo(2);
        assertThat(shell.dq("history --accept s-"
                                + MONDAY.plus(Duration.ofDays(11)).toEpochMilli())
                        .exit())
                .isZero();
        assertThat(kinds(12, orders(12, 100, shops))).isEqualTo("pass - -");
        assertThat(kinds(13, orders(13, 1, shops))).isEqualTo("warn distribution -");
    }

    @Test
    void aGroupThatHasVanishedIsFound() throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {s: s.csv}, measures: [{type: drift, by: [shop], columns: [price]}], history: h.db}");
        for (int day = 0; day < 8; day++) {
            run(day, orders(day, 1, List.of("a", "b")), "");
        }
        assertThat(run(8, orders(8, 1, List.of("a", "a")), "").out())
                .contains("shop=b has 0 rows, expected 285 to 315", "for shop=a, 600 rows, expected 285 to 315");
    }

    @Test
    void withNothingToCompareWithItIsAMistake() throws IOException {
        Shell.Ran ran = shell.file("s.csv", "id\n1\n").dq("measure s.csv --check '{type: drift}'");
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("needs a baseline or earlier results");
    }

    @Test
    void aWindowIsComparedWithThatTimeOfEarlierDays() throws Exception {
        // Of twelve windows a day, two are busy and have nulls. On the last day the first of them is not.
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            IntStream.range(0, 12 * 9)
                    .boxed()
                    .flatMap(window -> IntStream.range(0, window % 12 < 2 && window != 96 ? 200 : 40)
                            .mapToObj(i -> record(
                                    source,
                                    0,
                                    MONDAY.toEpochMilli() + window * 7_200_000L,
                                    "{\"id\":%s,\"n\":%s}"
                                            .formatted(window * 200 + i, window % 12 < 2 && i % 2 == 0 ? null : 1))))
                    .map(producer::send)
                    .toList()
                    .forEach(Tasks::await);
        }
        shell.file(
                "dq.yaml",
                "{sources: {s: '${S}'}, measures: [{type: drift}, {type: profiling, columns: [id], fail: total is anomalous}], stream: {window: 2h}, history: h.db}");
        List<String> found = shell.dq("measure --once --format json").each("m.volume m.drifted measures.1.status");
        assertThat(IntStream.range(24, found.size())
                        .filter(window -> !found.get(window).equals("0 0 pass")))
                .containsExactly(96);
        assertThat(found.get(96)).isEqualTo("1 1 fail");
    }

    @Test
    void aWindowIsComparedWithTheEarlierOnes() throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            IntStream.range(0, 1200)
                    .mapToObj(i -> record(
                            source,
                            0,
                            MONDAY.toEpochMilli() + i / 100 * 60_000L,
                            "{\"id\":%s,\"n\":%s}".formatted(i, i / 100 == 9 && i % 2 == 0 ? null : i % 7)))
                    .map(producer::send)
                    .toList()
                    .forEach(Tasks::await);
        }
        shell.file("dq.yaml", "{sources: {s: '${S}'}, measures: [{type: drift}], stream: {window: 1m}, history: h.db}");
        assertThat(shell.dq("measure --once --format json")
                        .each("m.learning m.nulls m.drifted")
                        .subList(6, 12))
                .containsExactly("true 0 0", "false 0 0", "false 0 0", "false 1 1", "false 0 0", "false 0 0");
    }
}
