package dq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dq.Json;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each key of a topic source gives the same answer in a batch as in a stream whose one window holds every record. */
class SourceOptionsTest extends OnKafka {
    /** 2020-09-13T12:27:00Z. A topic's records are one second apart from then on. */
    private static final long START = 1_600_000_020_000L;

    private static final String AVRO =
            "{\"type\":\"record\",\"name\":\"r\",\"fields\":[{\"name\":\"n\",\"type\":\"int\"}]}";

    /** Each record is written as its bytes in ISO 8859-1, with {@code ~} for a zero byte. The word null is a tombstone. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            infer: most                    | {"n":9} {"n":10} null oops | max(n)  | 2 1 1 fail 10
            infer: none                    | {"n":9} {"n":10}          | max(n)   | 2 0 0 pass 9
            infer: all                     | {"n":10} {"n":"x"}        | max(n)   | 2 0 0 pass x
            types: {n: int}                | {"n":9} {"n":"x"}         | count(n) | 2 0 0 pass 1
            types: {_offset: bigint}       | {"n":9} {"n":10}          | sum(n)   | 2 0 0 pass 19
            where: n > 9                   | {"n":9} {"n":10}          | sum(n)   | 2 0 0 pass 10
            where: _offset = 0 AND _key = 'key' | {"n":9} {"n":10}     | sum(n)   | 2 0 0 pass 9
            prepare: SELECT explode(a) AS n FROM this | {"a":[1,2]} {"a":[4]} | sum(n) | 2 0 0 pass 7
            fail: malformed > 1            | {"n":9} oops              | sum(n)   | 1 1 0 pass 9
            warn: rows < 3                 | {"n":9} {"n":10}          | sum(n)   | 2 0 0 warn 19
            format: text                   | a b                       | max(value) | 2 0 0 pass b
            format: text, encoding: latin1 | a é                       | max(value) | 2 0 0 pass é
            encoding: latin1               | {"n":"é"}                 | max(n)   | 1 0 0 pass é
            encoding: utf-8                | {"n":"é"} {"n":"e"}       | max(n)   | 1 1 0 fail e
            format: avro, schema: r.avsc   | B D                       | sum(n)   | 2 0 0 pass 67
            format: avro, registry: '${R}' | ~~~~~B ~~~~~D B           | sum(n)   | 2 1 0 fail 67
            envelope: debezium             | {"op":"d"} null {"op":"c","after":{"n":3}} | sum(n) | 1 0 1 pass 3
            time: t                        | {"n":9,"t":"2020-09-13T12:27:30Z"} | sum(n) | 1 0 0 pass 9
            properties: {max.poll.records: 1} | {"n":9} {"n":10}       | sum(n)   | 2 0 0 pass 19
            latest-per-key: true           | {"n":9} {"n":10}          | sum(n)   | 2 0 0 pass 10
            since: '2020-09-13T12:27:01Z'  | {"n":9} {"n":10}          | sum(n)   | 1 0 0 pass 10
            until: '2020-09-13T12:27:01Z'  | {"n":9} {"n":10}          | sum(n)   | 1 0 0 pass 9
            """)
    void aBatchAndAStreamAgree(String keys, String records, String aggregate, String expected) throws Exception {
        create(source, 1);
        create(target, 1);
        // With some keys a stream takes the source for reference data, so it needs another topic for its window.
        send(target, 0, START, "{}");
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            long time = START;
            for (String value : records.split(" ", -1)) {
                byte[] bytes =
                        value.equals("null") ? null : value.replace('~', '\0').getBytes(ISO_8859_1);
                producer.send(new ProducerRecord<>(source, 0, time, "key".getBytes(ISO_8859_1), bytes))
                        .get();
                time += 1000;
            }
        }
        HttpServer registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/schemas/ids/0", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(Json.objectOf(List.of("schema"), new String[] {AVRO}).getBytes(ISO_8859_1));
            exchange.close();
        });
        registry.start();
        shell.file("r.avsc", AVRO)
                .environment
                .put("R", "http://127.0.0.1:" + registry.getAddress().getPort());
        try {
            for (String stream : List.of("", "stream: {window: 1m}")) {
                Shell.Ran ran = shell.file("dq.yaml", """
                        sources: {s: {from: '${S}', %s}, other: '${T}'}
                        measures: [{type: sql, source: s, query: SELECT %s AS answer FROM s}]
                        %s
                        """.formatted(keys, aggregate, stream))
                        .dq("measure --once --format json");
                assertThat(ran.each(
                                "sources.s.rows sources.s.malformed sources.s.tombstones sources.s.status m.answer"))
                        .as("%s %s", stream, ran.err())
                        .containsExactly(expected);
            }
        } finally {
            registry.stop(0);
        }
    }

    @Test
    void aTruncateEventRemovesTheEarlierRowsOfEveryPartition() throws Exception {
        create(source, 2);
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            for (int n = 1; n <= 5; n++) {
                String event = n == 3 ? "{\"op\":\"t\"}" : "{\"op\":\"c\",\"after\":{\"n\":" + n + "}}";
                byte[] key = n == 3 ? null : new byte[] {(byte) ('0' + n)};
                producer.send(new ProducerRecord<>(source, n % 2, START + n, key, event.getBytes(ISO_8859_1)))
                        .get();
            }
        }
        shell.file("dq.yaml", "{sources: {s: {from: '${S}', envelope: debezium}}, measures: [{type: profiling}]}");
        assertThat(shell.dq("measure --format json").each("m.total m.columns.n.sum"))
                .containsExactly("2 9");
    }

    @Test
    void aTopicKeepsTheConnectorContract() throws Exception {
        ConnectorContract.assertHolds(
                shell, new TypeMatrix.Place("topic", false, column -> true, (table, columns, second) -> {
                    create(table, 1);
                    send(table, 0, START, FilePlaces.object(columns, second, 0), FilePlaces.object(columns, second, 1));
                    return "'kafka:" + table + "'";
                }));
    }
}
