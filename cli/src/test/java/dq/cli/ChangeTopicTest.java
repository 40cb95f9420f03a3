package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Change topics in a batch, on a real broker. {@link DebeziumTest} has Debezium write the events. */
class ChangeTopicTest extends OnKafka {
    private static final long TIME = 1_700_000_000_000L;
    private static final String LEFT_OUT = "__debezium_unavailable_value";

    /** Sends records that are written as "partition|key|value", all in one millisecond. */
    private static void events(String topic, String... records) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            for (String record : records) {
                String[] parts = record.replace('\'', '"').split("\\|", -1);
                producer.send(new ProducerRecord<>(
                                topic, Integer.valueOf(parts[0]), TIME, bytes(parts[1]), bytes(parts[2])))
                        .get();
            }
        }
    }

    private static byte[] bytes(String text) {
        return text.isEmpty() ? null : text.getBytes(UTF_8);
    }

    private static String row(int partition, int id, String columns) {
        return "%s|{'id':%s}|{'op':'u','source':{'table':'orders'},'after':{'id':%2$s%s}}"
                .formatted(partition, id, columns);
    }

    private Shell.Ran measure(String topicKeys, String measure) throws IOException {
        return shell.file(
                        "dq.yaml",
                        "{sources: {t: {from: '${T}', %s}%s}, measures: [{%s}]}"
                                .formatted(topicKeys, measure.contains("source: s") ? ", s: s.csv" : "", measure))
                .dq("measure --format json --bad-records bad");
    }

    private Shell.Ran compare(String csv, String keys) throws IOException {
        shell.file("s.csv", csv);
        return measure("envelope: debezium", "type: accuracy, source: s, target: t, key: [id]" + keys);
    }

    @Test
    void aValueThatIsLeftOutIsThePreviousOneOrElseUnknown() throws Exception {
        create(target, 2);
        String lacking = ",'body':'" + LEFT_OUT + "'";
        events(
                target,
                row(0, 1, ",'body':'a'"),
                row(1, 2, ",'body':'b'"),
                row(0, 1, lacking),
                row(0, 1, lacking),
                row(1, 2, lacking),
                row(0, 3, ",'body':'c'"),
                "0|{'id':3}|{'op':'d'}",
                "0|{'id':3}|",
                row(0, 3, lacking));
        assertThat(compare("id,body\n1,a\n2,wrong\n3,c\n", "")
                        .each("m.matched m.changed m.unknown sources.t.rows sources.t.tombstones"))
                .containsExactly("2 1 1 7 1");
        assertThat(Shell.pick(shell.read("bad/accuracy.jsonl"), "record.id target.body"))
                .isEqualTo("2 b");
        assertThat(compare("id,body\n1,a\n2,b\n3,c\n", "").each("status")).containsExactly("warn");
        assertThat(compare("id,body\n1," + LEFT_OUT + "\n2,b\n3,c\n", "").each("m.changed"))
                .containsExactly("1");
        assertThat(compare("id,text\n1,a\n", "").exit())
                .as("no column is in the topic")
                .isEqualTo(2);
        assertThat(compare("id,body,text\n1,a,a\n", ", rename: {text: bdoy}").err())
                .contains("did you mean \"body\"?");
        assertThat(measure("envelope: debezium", "type: schema, columns: {body: {pattern: '[a-c]'}}")
                        .exit())
                .isZero();
    }

    @Test
    void aColumnIsUnknownOnlyInTheEventsThatAreOlderThanIt() throws Exception {
        create(target, 1);
        events(
                target,
                row(0, 1, ""),
                row(0, 2, ""),
                row(0, 3, ",'added':'x'"),
                row(0, 4, ""),
                row(0, 5, ",'added':null"));
        Shell.Ran ran = compare("id,added,newest\n1,x,\n2,,\n3,x,y\n4,x,\n5,x,\n", "");
        assertThat(ran.each("m.unknown m.changed m.changedColumns")).containsExactly("2 2 {\"added\":2,\"newest\":0}");
        assertThat(ran.err()).contains("no event in t has \"newest\"");
    }

    @Test
    void aTruncateRemovesOnlyItsOwnTablesEarlierRows() throws Exception {
        create(target, 2);
        String event = "%s|%s|{'op':'%s','after':{'n':%s},'source':{'table':'%s','lsn':%s}}";
        events(
                target,
                event.formatted(0, "a", "c", 1, "orders", 10),
                event.formatted(1, "b", "c", 2, "orders", 11),
                event.formatted(0, "c", "c", 4, "items", 12),
                event.formatted(0, "", "t", 0, "orders", 13),
                event.formatted(1, "d", "c", 8, "orders", 14),
                event.formatted(0, "e", "c", 16, "orders", 15));
        assertThat(measure("envelope: debezium", "type: profiling").each("m.columns.n.sum"))
                .containsExactly("28");
    }

    @Test
    void aMeasureThatNamesTheOperationSeesTheDeletes() throws Exception {
        create(target, 1);
        events(
                target,
                "0|{'id':1}|{'op':'u','before':{'id':1,'n':5},'after':{'id':1,'n':3},'source':{'lsn':7}}",
                "0|{'id':1}|{'op':'d','before':{'id':1,'n':3},'source':{'lsn':8}}",
                "0|{'id':1}|");
        Shell.Ran ran = measure("envelope: debezium, latest-per-key: false", """
                type: sql, query: "SELECT count_if(_op = 'd') AS deletes, sum(_before.n) AS was, max(_source.lsn) AS lsn FROM t"},
                {type: completeness""");
        assertThat(ran.each("m.deletes m.was m.lsn measures.1.metrics.total status"))
                .as(ran.err())
                .containsExactly("1 8 8 1 pass");
        assertThat(measure(
                                "envelope: debezium, latest-per-key: false, where: \"_op <> 'r'\"",
                                "type: profiling}, {type: completeness")
                        .each("m.total measures.1.metrics.total"))
                .containsExactly("2 1");
    }

    @Test
    void withoutATableTypesSayHowToDecodeAndAHintAsksForThem() throws Exception {
        create(target, 1);
        events(target, row(0, 1, ",'amount':'BAE=','at':1767261600000000"));
        assertThat(measure("envelope: debezium", "type: profiling").err()).contains("look encoded", "at: timestamp");
        Shell.Ran typed =
                measure("envelope: debezium, types: {amount: 'decimal(9,2)', at: timestamp}", "type: profiling");
        assertThat(typed.each("m.columns.amount.sum m.columns.at.min")).containsExactly("10.25 2026-01-01T10:00:00Z");
        assertThat(typed.err()).isEmpty();
        assertThat(measure(
                                "envelope: debezium, types: {at: {type: timestamp, format: epoch-micros}}",
                                "type: schema, columns: {at: timestamp}")
                        .exit())
                .isZero();
    }

    @Test
    void allowEmptyAcceptsATableThatHasNoTopicYet() throws Exception {
        assertThat(compare("id\n", "").exit()).isEqualTo(3);
        assertThat(compare("id\n", ", allow-empty: true").exit()).isZero();
        assertThat(compare("id\n1\n", ", allow-empty: true").each("m.missing")).containsExactly("1");
    }

    @Test
    void saysWhereRetentionHasCutAStateOrARange() throws Exception {
        create(target, 2);
        events(target, row(0, 1, ""), row(0, 2, ""), row(0, 3, ""), row(1, 4, ""));
        try (Admin admin = admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(target, 0), RecordsToDelete.beforeOffset(1)))
                    .all()
                    .get();
        }
        assertThat(compare("id\n1\n", "").err()).contains("retention has deleted", target + "-0 starts at offset 1");
        assertThat(measure("format: json", "type: profiling").err()).isEmpty();
        Shell.Ran range = measure("envelope: debezium, offsets: {0: [0, 2]}", "type: profiling");
        assertThat(range.each("m.columns.id.sum")).containsExactly("2");
        assertThat(range.err()).contains("which holds only [1, 3]");
        assertThat(measure("offsets: {2: [0, 1]}", "type: profiling").err()).contains("has only 2 partitions");
        assertThat(measure("offsets: {0: [2, 1]}", "type: profiling").exit()).isEqualTo(2);
    }

    /** The events are sent again and again, since the run must have read the topic once before they count. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            0|{'id':1}|{'op':'u','after':{'id':1,'code':'a','v':%s}} ; 1 0 0 1
            0||{'op':'t','source':{'table':'other','lsn':%s}} ; 0 1 0 1

            0|{'id':2}|{'op':'u','after':{'id':2,'code':'z%s','v':0}} ; 1 1 0 0
            """)
    void aKeyThatTheTopicGoesOnChangingIsInFlight(String event, String counts) throws Exception {
        create(target, 1);
        events(target, row(0, 1, ",'code':'a','v':0"), row(0, 2, ",'code':'b','v':0"));
        shell.file("s.csv", "id,code,v\n1,a,-1\n").file("dq.yaml", """
                sources: {s: s.csv, t: {from: '${T}', envelope: debezium}}
                measures: [{type: accuracy, source: s, target: t, key: [code], settle: 3s}]
                """);
        try (Shell.Running running = shell.start("measure --format json")) {
            for (int version = 0; !running.exit().isDone(); version++) {
                events(target, event.formatted(version));
            }
            assertThat(running.await().each("m.inFlight m.changed m.missing m.extra"))
                    .containsExactly(counts);
        }
    }
}
