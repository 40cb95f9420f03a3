package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Tasks;
import dq.alert.Receiver;
import java.time.Instant;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Checks that causes reach every output, and that a topic's positions and headers can place them. */
class CausesTest extends OnKafka {
    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final String PLACE = "where app = \"ios\" (all there, none elsewhere)";

    private static void sendAll(int count, IntFunction<ProducerRecord<byte[], byte[]>> record) {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            IntStream.range(0, count)
                    .mapToObj(record)
                    .map(producer::send)
                    .toList()
                    .forEach(Tasks::await);
        }
    }

    @Test
    void theyReachTheTextJunitAlertsHistoryAndDashboard() throws Exception {
        try (Receiver receiver = new Receiver()) {
            shell.file("s.csv", "app,email\n" + "ios,\nweb,a@b\n".repeat(40))
                    .file("dq.yaml", """
        {name: j, explain: true, sources: {s: s.csv}, measures: [{type: completeness}], history: h.db, alerts: [{to: "%s"}]}
        """.formatted(receiver.url()));
            assertThat(shell.dq("measure").out()).contains("email   40 are missing, " + PLACE);
            assertThat(receiver.each("text").get(0)).contains("email: 40 are missing, " + PLACE);
            assertThat(shell.dq("measure --format junit").out().replace("&quot;", "\""))
                    .contains(PLACE);
            assertThat(shell.dq("history --format json").each("measures.0.causes.0.where.0.values.0"))
                    .containsExactly("ios", "ios");
            try (Served served = new Served(shell, "")) {
                assertThat(Html.text(served.get("jobs/j/runs/"
                                + served.api("jobs/j", "latest.id").replace("j-", ""))))
                        .contains(PLACE);
            }
        }
    }

    @Test
    void partitionsOffsetsAndHeadersPlaceThem() throws Exception {
        create(source, 2);
        sendAll(1200, i -> {
            boolean old = i / 2 % 3 == 0;
            ProducerRecord<byte[], byte[]> record = record(
                    source,
                    i % 2,
                    START,
                    "{\"a\":%s,\"b\":%s,\"c\":%s}"
                            .formatted(i % 2 == 1 ? null : 1, old ? null : 1, i / 200 == 2 ? null : 1));
            record.headers().add("producer", (old ? "v1" : "v2").getBytes(UTF_8));
            return record;
        });
        assertThat(shell.dq("measure kafka:" + source + " --check '{type: completeness}' --explain")
                        .out())
                .contains(
                        "600 are missing, where _partition = 1 (all",
                        "400 are missing, where _headers.producer = \"v1\" (all",
                        "200 are missing, where _offset is 200 to 299 (all");
    }

    @Test
    void aStreamExplainsWhenAStatusChangesAndAcceptsWhatIsBenign() throws Exception {
        String json = "{\"code\":\"%s\",\"app\":\"%s\",\"state\":\"%s\",\"n\":%s}";
        IntFunction<String> app = i -> i % 2 == 0 ? "ios" : "web";
        sendAll(
                500,
                i -> record(
                        source, 0, START + i / 100 * 60_000L, json.formatted("c" + i, app.apply(i), "A", 1000 + i)));
        // The second, third and fifth windows are damaged.
        sendAll(
                500,
                i -> record(
                        target,
                        0,
                        START + i / 100 * 60_000L,
                        json.formatted(
                                " C" + i,
                                app.apply(i),
                                "active",
                                i % 2 == 0 && i / 100 % 3 != 0 ? 100 * (1000 + i) : 1001 + i)));
        shell.file("dq.yaml", """
        explain: true
        sources: {s: "${S}", t: "${T}"}
        measures:
          - {type: accuracy, source: s, target: t, key: [code], normalize: {code: [trim, case]}, map: {state: {A: active}}, tolerance: {n: 0.1%}}
        stream: {window: 1m}
        """);
        assertThat(shell.dq("measure --once --format json")
                        .each("m.changed measures.0.causes.0.change measures.0.causes.0.where.0.values.0"))
                .containsExactly("0 - -", "50 scaled ios", "50 - -", "0 - -", "50 scaled ios");
        shell.file("dq.yaml", "name: again\n" + shell.read("dq.yaml"));
        assertThat(shell.dq("measure --once").out()).contains("50 are multiplied by 100");
    }
}
