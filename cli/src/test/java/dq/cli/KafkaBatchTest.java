package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class KafkaBatchTest extends OnKafka {
    private Shell.Ran completeness() {
        return shell.dq("measure kafka:" + source
                + " --format json --bad-records bad --check '{type: completeness, columns: [n]}'");
    }

    @Test
    void readsOnlyCommittedRecordsAndStopsAtAMarker() throws Exception {
        create(source, 1);
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(source)) {
            producer.initTransactions();
            for (String value : List.of("{\"n\":1}", "{}")) {
                producer.beginTransaction();
                producer.send(record(source, 0, null, value)).get();
                if (value.equals("{}")) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
            assertThat(completeness().each("status m.total warnings")).containsExactly("pass 1 -");
            producer.beginTransaction();
            producer.send(record(source, 0, null, "{}")).get();
            assertThat(completeness().err()).contains("open transaction");
        }
    }

    @Test
    void tellsTombstonesFromBrokenAndIndentedValues() throws Exception {
        create(source, 2);
        send(source, 0, null, "{\n  \"n\": 1\n}", null, "");
        send(source, 1, null, "{\"n\":1} 2", "{\"n\":null}");
        assertThat(completeness()
                        .each(
                                "sources.%1$s.rows sources.%1$s.tombstones sources.%1$s.malformed sources.%1$s.offsets.%1$s-0"
                                        .formatted(source)))
                .containsExactly("2 1 2 [0,3]");
        assertThat(Shell.pick(
                        shell.read("bad/completeness.jsonl"), "position.topic position.partition position.offset"))
                .isEqualTo(source + " 1 1");
    }

    @Test
    void namesAMissingTopicAndDoesNotCreateIt() throws Exception {
        Shell.Ran ran = completeness();
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("no topic \"" + source + "\"");
        try (Admin admin = admin()) {
            assertThat(admin.listTopics().names().get()).doesNotContain(source);
        }
    }

    @Test
    void namesABrokerThatIsDown() throws IOException {
        int port;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        shell.file("k.properties", "default.api.timeout.ms=500\nrequest.timeout.ms=500\n");
        Shell.Ran ran = shell.dq(
                "measure kafka://127.0.0.1:" + port + "/a --kafka-config k.properties --check '{type: profiling}'");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("127.0.0.1:" + port, "does not answer");
    }

    @Test
    void transformCarriesKeysHeadersTimesAndTombstonesOver() throws Exception {
        create(source, 1);
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            ProducerRecord<byte[], byte[]> record = record(source, 0, 1234L, "{\"name\":\"a\"}");
            record.headers().add("trace", new byte[] {7});
            producer.send(record).get();
        }
        send(source, 0, 2345L, null, "broken");
        shell.dq("transform --from kafka:%s --to kafka:%s --dead-letter kafka:%2$s-dead --corrupt 1 --once"
                .formatted(source, target));
        List<ConsumerRecord<byte[], byte[]>> records = consume(target);
        assertThat(records).extracting(ConsumerRecord::timestamp).containsExactly(1234L, 2345L);
        assertThat(records.get(0).key()).asString(UTF_8).isEqualTo("key");
        assertThat(records.get(0).headers().lastHeader("trace").value()).containsExactly(7);
        assertThat(records.get(0).value()).asString(UTF_8).matches("\\{\"name\":\"a_\\d\"}");
        assertThat(records.get(1).value()).isNull();
        assertThat(consume(target + "-dead"))
                .extracting(record -> new String(record.value(), UTF_8))
                .containsExactly("broken");
    }

    @Test
    void aGroupResumesAndAddsToItsFile() throws IOException {
        String copy = "transform copy --from kafka:" + source + " --to out.jsonl --once";
        for (int count : List.of(3, 0, 2)) {
            shell.dq("gen --to kafka:" + source + " --count " + count);
            assertThat(shell.dq(copy).err()).contains(count + " read");
        }
        assertThat(shell.read("out.jsonl").lines().map(line -> Shell.pick(line, "id")))
                .containsExactly("1", "2", "3", "1", "2");
    }

    @Test
    void aRunningTransformFollowsANewPartition() throws Exception {
        create(source, 1);
        try (Shell.Running copy = shell.start("transform copy --from kafka:" + source);
                Admin admin = admin()) {
            send(source, 0, null, "a");
            Shell.eventually(() -> copy.soFar().out().equals("a\n"));
            admin.createPartitions(Map.of(source, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            send(source, 1, null, "b");
            Shell.eventually(() -> copy.soFar().out().equals("a\nb\n"));
            assertThat(copy.stop().exit()).isZero();
        }
    }

    @Test
    void aUsersTimeoutsFitWithThoseThatDqSets() throws Exception {
        create(source, 1);
        send(source, 0, null, "{\"id\":1}");
        for (String setting : List.of("request.timeout.ms=60000", "default.api.timeout.ms=9000")) {
            Shell.Ran ran = shell.file("client.properties", setting)
                    .file("dq.yaml", "{sources: {s: '${S}'}, measures: [{type: completeness}], sinks: ['${T}']}")
                    .dq("measure --kafka-config client.properties");
            assertThat(ran.exit()).as(ran.err()).isZero();
        }
    }
}
