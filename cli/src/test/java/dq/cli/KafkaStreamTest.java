package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dq.kafka.TopicMetadata;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KafkaStreamTest extends OnKafka {
    private static final long OLD = 1_600_000_020_000L;
    private static final String COUNT =
            "{name: j, sources: {s: '${S}'}, measures: [{type: completeness}], stream: {%s}}";

    private static long sum(Shell.Running running, String path) {
        return running.soFar().each(path).stream()
                .filter(value -> !value.equals("-"))
                .mapToLong(Long::parseLong)
                .sum();
    }

    @Test
    void aStalledPipelineIsWaitedForAndLosesNothing() throws Exception {
        shell.file(
                "dq.yaml",
                "{sources: {s: '${S}', t: '${T}'}, measures: [{type: accuracy, source: s, target: t, key: [id]}], stream: {window: 1m, grace: 0s, wait-for: '"
                        + source + "'}}");
        create(target, 1);
        shell.dq("gen --count 3000 --rate 20 --start-time 2020-01-01 --to kafka:" + source);
        Shell.Ran stalled = shell.dq("measure --once --format json");
        assertThat(stalled.out()).isEmpty();
        assertThat(stalled.err()).contains("waits for group " + source + ", which is 1,200 records behind");
        shell.dq("transform copy --once --from kafka:%1$s --to kafka:%2$s --group %1$s".formatted(source, target));
        try (TopicMetadata topics = clients().topics()) {
            Shell.eventually(() -> topics.committed(source).containsValue(3000L));
        }
        assertThat(shell.dq("measure --once --format json").each("status m.matched"))
                .containsExactly("pass 1200", "pass 1200", "pass 600");
    }

    @Test
    @Tag("servers")
    void aLiveStreamOutlastsItsRegistrysOutageAndLosesNothing() throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        HttpServer registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            byte[] schema = "{\"schemaType\":\"JSON\",\"schema\":\"{}\"}".getBytes(UTF_8);
            exchange.sendResponseHeaders(
                    down.get() && exchange.getRequestURI().getPath().endsWith("/2") ? 503 : 200, schema.length);
            exchange.getResponseBody().write(schema);
            exchange.close();
        });
        registry.start();
        create(source, 2);
        for (int partition = 0; partition < 2; partition++) {
            send(source, partition, OLD, "\0\0\0\0\1{\"n\":1}", "\0\0\0\0\2{\"n\":10}", "\0\0\0\0\1{\"n\":100}");
        }
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: '${S}', registry: 'http://127.0.0.1:%s'}}, measures: [{type: profiling}], stream: {window: 1h}}"
                        .formatted(registry.getAddress().getPort()));
        try (Shell.Running live = shell.start("measure --format json")) {
            Shell.eventually(() -> live.soFar().err().contains("still trying"));
            assertThat(live.soFar().out()).isEmpty();
            down.set(false);
            Shell.eventually(() -> live.soFar().out().contains("\n"));
            assertThat(live.stop().each("m.total m.columns.n.sum")).startsWith("6 222");
        } finally {
            registry.stop(0);
        }
    }

    @Test
    void anOpenTransactionKeepsItsWindowOpen() throws Exception {
        shell.file("dq.yaml", COUNT.formatted("window: 1m"));
        create(source, 1);
        send(source, 0, OLD, "{\"n\":1}");
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(source)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record(source, 0, OLD, "{\"n\":2}")).get();
            Shell.Ran held = shell.dq("measure --once --format json");
            assertThat(held.out()).isEmpty();
            assertThat(held.err()).contains("open transaction");
            producer.commitTransaction();
        }
        assertThat(shell.dq("measure --once --format json").each("m.total")).containsExactly("2");
    }

    @Test
    void liveItNoticesADeadTopicANewPartitionAndASecondProcess() throws Exception {
        shell.file("dq.yaml", COUNT.formatted("window: 500ms, grace: 1s"));
        create(source, 1);
        try (Shell.Running live = shell.start("measure --format json");
                Admin admin = admin()) {
            Shell.eventually(() -> live.soFar().each("status m.total").contains("warn 0"));
            assertThat(shell.dq("measure --once").err()).contains("Another dq is using the checkpoint");
            admin.createPartitions(Map.of(source, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            send(source, 1, System.currentTimeMillis() + 1000, "{\"n\":1}");
            Shell.eventually(() -> sum(live, "m.total") + sum(live, "sources.s.late") == 1);
            assertThat(live.stop().exit()).isZero();
        }
    }

    @Test
    void liveItReadsAChangedReferenceFileAgain() throws Exception {
        shell.file("r.csv", "id\n1\n")
                .file(
                        "dq.yaml",
                        "{sources: {s: '${S}', r: r.csv}, measures: [{type: completeness, source: r}], stream: {window: 300ms, grace: 0s}}");
        Files.setLastModifiedTime(shell.folder.resolve("r.csv"), FileTime.fromMillis(OLD));
        create(source, 1);
        try (Shell.Running live = shell.start("measure --format json")) {
            Shell.eventually(() -> live.soFar().each("m.total").contains("1"));
            shell.file("r.csv", "id\n1\n2\n");
            Shell.eventually(() -> live.soFar().each("m.total").contains("2"));
            assertThat(live.stop().exit()).isZero();
        }
    }

    @Test
    void offsetsLostToRetentionAndARecreatedTopicAreErrors() throws Exception {
        shell.file("dq.yaml", COUNT.formatted("window: 1m"));
        create(source, 1);
        assertThat(shell.dq("measure --once").exit()).isZero();
        send(source, 0, OLD, "{}", "{}");
        try (Admin admin = admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(source, 0), RecordsToDelete.beforeOffset(1)))
                    .all()
                    .get();
            Shell.Ran lost = shell.dq("measure --once");
            assertThat(lost.exit()).isEqualTo(3);
            assertThat(lost.err()).contains("Cannot resume " + source + "-0 at offset 0: its log now starts at 1");
            admin.deleteTopics(List.of(source)).all().get();
            Shell.eventually(() -> !admin.listTopics().names().get().contains(source));
        }
        create(source, 1);
        assertThat(shell.dq("measure --once").err()).contains("deleted and made again");
    }

    @Test
    void printsALineAWindowAndAFolderOfBadRecordsForEach() throws Exception {
        shell.file("dq.yaml", COUNT.formatted("window: 1m"));
        create(source, 1);
        send(source, 0, OLD, "{\"n\":1}");
        send(source, 0, OLD + 60_000, "{\"n\":null}", "{\"n\":1}");
        send(source, 0, OLD + 120_000, "{\"n\":\"\"}");
        Shell.Ran ran = shell.dq("measure --once --bad-records bad");
        assertThat(ran.exit()).isEqualTo(1);
        assertThat(ran.out()).isEqualTo("""
                pass  2020-09-13 12:27:00  1 row · completeness 100% complete
                FAIL  2020-09-13 12:28:00  2 rows · completeness 50% complete: 1 incomplete (n)
                      completeness: bad is 1, above 0
                        SOURCE-0@1  n is missing
                FAIL  2020-09-13 12:29:00  1 row · completeness 0% complete: 1 incomplete (n)
                """.replace("SOURCE", source));
        assertThat(Shell.pick(shell.read("bad/" + (OLD + 120_000) + "/completeness.jsonl"), "position.offset"))
                .isEqualTo("3");
    }
}
