package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dq.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Avro, a schema registry's framing and Debezium's envelope. The registry is a stand-in with its REST routes. */
class PackedTopicTest extends OnKafka {
    private static final String FIRST = """
            {"type":"record","name":"r","fields":[{"name":"n","type":"int"}]}""";
    private static final String SECOND = """
            {"type":"record","name":"r","fields":[{"name":"note","type":"string"},{"name":"n","type":"int"}]}""";
    private static final String SUMS = "m.total m.columns.n.sum sources.s.malformed";

    private final List<String> asked = new CopyOnWriteArrayList<>();
    private HttpServer registry;

    @BeforeEach
    void startRegistry() throws Exception {
        create(source, 1);
        Map<String, String> answers = Map.of(
                "/schemas/ids/1", Json.objectOf(List.of("schema"), new String[] {FIRST}),
                "/schemas/ids/2", Json.objectOf(List.of("schema"), new String[] {SECOND}),
                "/schemas/ids/3", "{\"schemaType\":\"JSON\",\"schema\":\"{}\"}");
        registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            asked.add(path);
            byte[] body = answers.getOrDefault(path, "{\"error_code\":40403}").getBytes(UTF_8);
            exchange.sendResponseHeaders(answers.containsKey(path) ? 200 : 404, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        registry.start();
        shell.environment.put(
                "R", "http://me:hush-word@127.0.0.1:" + registry.getAddress().getPort());
    }

    @AfterEach
    void stopRegistry() {
        registry.stop(0);
    }

    private static byte[] avro(String definition, int n) throws IOException {
        Schema schema = new Schema.Parser().parse(definition);
        GenericRecordBuilder record = new GenericRecordBuilder(schema).set("n", n);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        new GenericDatumWriter<GenericRecord>(schema)
                .write((schema.getField("note") == null ? record : record.set("note", "x")).build(), out);
        return bytes.toByteArray();
    }

    private static byte[] framed(int id, byte[] value) {
        return ByteBuffer.allocate(5 + value.length)
                .put((byte) 0)
                .putInt(id)
                .put(value)
                .array();
    }

    private void values(byte[]... values) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            for (byte[] value : values) {
                producer.send(new ProducerRecord<>(source, 0, 1_600_000_020_000L, null, value))
                        .get();
            }
        }
    }

    private Shell.Ran profile(String keys, String rest) throws IOException {
        return shell.file(
                        "dq.yaml",
                        "{sources: {s: {from: '${S}', %s}}, measures: [{type: profiling, columns: [n]}], %s}"
                                .formatted(keys, rest))
                .dq("measure --once --format json");
    }

    @Test
    void plainAvroFollowsItsSchemaFile() throws Exception {
        values(avro(FIRST, 1), avro(FIRST, 2), framed(1, avro(FIRST, 4)), new byte[] {(byte) 0x80});
        shell.file("r.avsc", FIRST);
        assertThat(profile("format: avro, schema: r.avsc", "").each(SUMS)).containsExactly("2 3 2");
    }

    @Test
    void framedAvroFollowsEachRecordsSchemaAndAsksForItOnce() throws Exception {
        values(
                framed(1, avro(FIRST, 1)),
                framed(2, avro(SECOND, 2)),
                framed(1, avro(FIRST, 4)),
                framed(9, avro(FIRST, 8)),
                avro(FIRST, 16));
        assertThat(profile("format: avro, registry: '${R}'", "").each(SUMS)).containsExactly("3 7 2");
        assertThat(asked).containsExactly("/schemas/ids/1", "/schemas/ids/2", "/schemas/ids/9");
        assertThat(profile("format: avro, registry: '${R}'", "stream: {window: 1m}")
                        .each(SUMS))
                .containsExactly("3 7 2");
    }

    @Test
    void framingIsDeclaredAndNotSniffed() throws Exception {
        values(framed(3, "{\"n\":1}".getBytes(UTF_8)), "{\"n\":2}".getBytes(UTF_8));
        assertThat(profile("registry: '${R}'", "").each(SUMS)).containsExactly("1 1 1");
        assertThat(profile("", "").each(SUMS)).containsExactly("1 2 1");
    }

    @Test
    void aDeleteRemovesARowWhoseKeyHadAnotherSchema() throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            for (int n : List.of(1, 2)) {
                producer.send(new ProducerRecord<>(source, framed(1, avro(FIRST, n)), framed(1, avro(FIRST, n))))
                        .get();
            }
            producer.send(new ProducerRecord<>(source, framed(3, "{\"n\":1}".getBytes(UTF_8)), null))
                    .get();
        }
        assertThat(profile("format: avro, registry: '${R}', latest-per-key: true", "")
                        .each(SUMS))
                .containsExactly("1 2 0");
    }

    @Test
    void protobufIsReadInABatchAndInAStream() throws Exception {
        values(new byte[] {8, 7}, new byte[0], new byte[] {8});
        shell.file("r.proto", "syntax = \"proto3\"; message R { int32 n = 1; }");
        for (String stream : List.of("", "stream: {window: 1m}")) {
            assertThat(profile("format: protobuf, schema: r.proto", stream).each(SUMS))
                    .containsExactly("2 7 1");
        }
    }

    @Tag("servers") // It waits until the retries end.
    @Test
    void aRegistryThatIsDownIsNotTheRecordsFault() throws Exception {
        values(framed(1, avro(FIRST, 1)));
        registry.stop(0);
        Shell.Ran ran = profile("format: avro, registry: '${R}'", "");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("registry at http://127.0.0.1:").doesNotContain("hush-word");
    }

    @Test
    void aChangeTopicEqualsItsTable() throws Exception {
        String event = """
                {"schema":{"type":"struct","fields":[{"field":"op","type":"string"},{"field":"after","type":"struct","fields":[
                  {"field":"id","type":"int32"},
                  {"field":"day","type":"int32","name":"io.debezium.time.Date"},
                  {"field":"at","type":"int64","name":"io.debezium.time.MicroTimestamp"},
                  {"field":"price","type":"bytes","name":"org.apache.kafka.connect.data.Decimal","parameters":{"scale":"2"}}]}]},
                 "payload":{"op":"%s","after":%s}}""";
        // 0x0096 is 150, and 0xFF6A is -150.
        String row = "{\"id\":%d,\"day\":1,\"at\":1000001,\"price\":\"%s\"}";
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            for (List<String> change : List.of(
                    List.of("1", "r", row.formatted(1, "AJY=")),
                    List.of("2", "c", row.formatted(2, "AJY=")),
                    List.of("1", "u", row.formatted(1, "/2o=")),
                    List.of("2", "d", "null"))) {
                producer.send(new ProducerRecord<>(
                                source,
                                change.get(0).getBytes(UTF_8),
                                event.formatted(change.get(1), change.get(2)).getBytes(UTF_8)))
                        .get();
            }
        }
        shell.file("t.csv", "id,day,at,price\n1,1970-01-02,1970-01-01T00:00:01.000001,-1.5\n");
        String rules =
                "{sources: {t: t.csv, s: {from: '${S}', envelope: debezium, %s}}, measures: [{type: accuracy, source: t, target: s, key: [id]}]}";
        assertThat(shell.file("dq.yaml", rules.formatted(""))
                        .dq("measure --format json")
                        .each("status m.matched m.extra"))
                .containsExactly("pass 1 0");
        assertThat(shell.file("dq.yaml", rules.formatted("latest-per-key: false"))
                        .dq("measure --format json")
                        .each("m.matched m.extra"))
                .containsExactly("1 2");
    }
}
