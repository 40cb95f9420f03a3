package dq.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.OnKafka;
import dq.cli.Shell;
import dq.kafka.TopicMetadata;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Records of every awkward kind, and the embedded transform as the oracle for them. */
abstract class OnFlink extends OnKafka {
    static final int PARTITIONS = 4;
    static final String FAULTS = " --seed 7 --drop 0.05 --duplicate 0.05 ";

    private int sent;

    /** Committed and aborted transactions of fruit, among which are tombstones and records that cannot be read. */
    final void sendFruit(int count) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(source)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(record(source, 0, null, "{\"id\":0,\"name\":\"aborted\"}"))
                    .get();
            producer.abortTransaction();
            producer.beginTransaction();
            for (int i = 0; i < count; i++) {
                int id = ++sent;
                String value =
                        id % 97 == 0 ? null : "{\"id\":%s,\"name\":\"Äpfel\"%s".formatted(id, id % 50 == 0 ? "" : "}");
                var record = new ProducerRecord<>(
                        source,
                        id % PARTITIONS,
                        1_769_846_400_000L + id,
                        id % 3 == 0 ? null : ("k" + id).getBytes(UTF_8),
                        value == null ? null : value.getBytes(UTF_8));
                record.headers().add("trace", id % 2 == 0 ? null : new byte[] {(byte) id});
                var unused = producer.send(record);
            }
            producer.commitTransaction();
        }
    }

    /** The arguments of a transform whose group, dead letters and output are all named after that name. */
    final String transform(String scheme, String name) {
        return "transform" + FAULTS
                + "--from kafka:%s --to %s:%s --group %3$s --dead-letter kafka:%3$s-dead "
                        .formatted(source, scheme, name);
    }

    /** All that a reader can see of each committed record, but its place. */
    static List<String> contents(String topic) {
        return consume(topic).stream()
                .map(record -> Stream.concat(
                                Stream.of(String.valueOf(record.timestamp()), text(record.key()), text(record.value())),
                                Stream.of(record.headers().toArray())
                                        .map(header -> header.key() + "=" + text(header.value())))
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    private static String text(byte[] bytes) {
        return bytes == null ? "(null)" : new String(bytes, ISO_8859_1);
    }

    static String summary(Shell.Ran ran) {
        assertThat(ran.exit()).as(ran.err()).isZero();
        return ran.err()
                .lines()
                .filter(line -> line.contains(" read · "))
                .findFirst()
                .orElseThrow();
    }

    /** Runs the embedded transform over the whole source, expects its output in the target, and returns its summary. */
    final String assertTargetIsTheEmbeddedOutput(String scheme) throws IOException {
        String oracle = target + "-oracle";
        String summary = summary(shell.dq(transform(scheme, oracle) + "--once"));
        assertThat(contents(oracle + "-dead")).isNotEmpty();
        if (scheme.equals("kafka")) {
            assertThat(contents(target)).hasSizeGreaterThan(sent * 9 / 10).isEqualTo(contents(oracle));
            assertThat(contents(target + "-dead")).isEqualTo(contents(oracle + "-dead"));
        } else {
            assertThat(assertSameRows(target, oracle)).isGreaterThan(sent * 9 / 10);
            // Beside a table, a failure may repeat them.
            assertThat(contents(target + "-dead").stream().distinct().toList()).isEqualTo(contents(oracle + "-dead"));
        }
        return summary;
    }

    /** Returns how many there are. */
    final int assertSameRows(String table, String other) throws IOException {
        shell.file("same.yaml", """
                sources: {a: "iceberg:%s", b: "iceberg:%s"}
                measures: [{type: accuracy, source: a, target: b}]
                """.formatted(table, other));
        Shell.Ran ran = shell.dq("measure --config same.yaml --format json");
        assertThat(ran.exit()).as(ran.out() + ran.err()).isZero();
        return Integer.parseInt(ran.each("m.total").get(0));
    }

    /** Waits until the target's group has committed every record of the source. */
    final void awaitGroup(BooleanSupplier running) throws Exception {
        Map<TopicPartition, Long> last = new HashMap<>();
        consume(source).forEach(record -> last.put(new TopicPartition(source, record.partition()), record.offset()));
        try (TopicMetadata topics = clients().topics()) {
            Shell.eventually(() -> {
                Map<TopicPartition, Long> committed = topics.committed(target);
                return !running.getAsBoolean()
                        || last.entrySet().stream()
                                .allMatch(end -> committed.getOrDefault(end.getKey(), 0L) > end.getValue());
            });
        }
    }
}
