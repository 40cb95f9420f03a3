package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class TopicSourceTest extends OnKafka {
    private static final long T0 = 1_600_000_020_000L;

    private void keyed(int partition, long time, String key, String value) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                    source,
                    partition,
                    time,
                    key == null ? null : key.getBytes(UTF_8),
                    value == null ? null : value.getBytes(UTF_8));
            record.headers().add("trace", ("t" + time % 10).getBytes(UTF_8));
            producer.send(record).get();
        }
    }

    private Shell.Ran measure(String keys, String measure, String rest) throws IOException {
        return shell.file(
                        "dq.yaml",
                        "{sources: {s: {from: '${S}', %s}}, measures: [%s], %s}".formatted(keys, measure, rest))
                .dq("measure --once --format json --at 2020-09-13T12:27:10Z");
    }

    @Test
    void latestPerKeyIsTheTopicsState() throws Exception {
        create(source, 2);
        keyed(0, T0 + 5, "a", "{\"n\":1}");
        keyed(0, T0, "a", "{\"n\":2}");
        keyed(1, T0, "b", "{\"n\":4}");
        keyed(1, T0, "b", null);
        keyed(1, T0, "c", "{\"n\":8}");
        keyed(1, T0, "c", "broken");
        keyed(0, T0, null, "{\"n\":16}");
        Shell.Ran ran = measure("latest-per-key: true", "{type: profiling, columns: [n]}", "");
        assertThat(ran.each("m.total m.columns.n.sum sources.s.rows sources.s.tombstones sources.s.malformed"))
                .containsExactly("2 18 5 1 1");
        assertThat(ran.err()).contains("1 record without a Kafka key");
    }

    @Test
    void sinceAndUntilGoByEachRecordsTimestamp() throws Exception {
        create(source, 1);
        long[] seconds = {0, 2, 9, 1, 4, 5};
        for (int i = 0; i < seconds.length; i++) {
            keyed(0, T0 + seconds[i] * 1000, null, "{\"n\":" + (1 << i) + "}");
        }
        for (String bounds :
                List.of("since: '2020-09-13T12:27:02Z', until: '2020-09-13T12:27:05Z'", "since: 8s, until: 5s")) {
            assertThat(measure(bounds, "{type: profiling, columns: [n]}", "").each("m.columns.n.sum"))
                    .containsExactly("18");
        }
        assertThat(measure("since: 1s, until: 2s", "{type: profiling}", "").err())
                .contains("since must be before until");
    }

    @Test
    void kafkasOwnFieldsAreColumnsWhenNamed() throws Exception {
        create(source, 2);
        keyed(1, T0, "a", "{\"n\":1}");
        keyed(1, T0 + 1, "b", "{\"n\":2}");
        String query =
                "{type: sql, query: 'select _key k, _partition p, _offset o, `_headers.trace` h, unix_millis(_timestamp) t from s where n = 2'}";
        for (String stream : List.of("", "stream: {window: 1m}")) {
            Shell.Ran ran = shell.file("dq.yaml", "{sources: {s: '${S}'}, measures: [%s], %s}".formatted(query, stream))
                    .dq("measure --once --format json");
            assertThat(ran.each("m.k m.p m.o m.h m.t")).as(ran.err()).containsExactly("b 1 1 t1 " + (T0 + 1));
        }
        assertThat(measure("", "{type: completeness, columns: [_headers.trace, _headers.none]}", "")
                        .each("m.columns"))
                .containsExactly("{\"_headers.trace\":0,\"_headers.none\":2}");
        assertThat(measure("", "{type: completeness}", "").each("m.columns")).containsExactly("{\"n\":0}");
    }
}
