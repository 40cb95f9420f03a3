package dq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest extends OnKafka {
    private static final String POSITIVE = "--check '{type: schema, columns: {n: {min: 0}}}'";

    private byte[] bytes(String name) throws IOException {
        return Files.readAllBytes(shell.folder.resolve(name));
    }

    private static List<String> values(String topic) {
        return consume(topic).stream()
                .map(record -> record.value() == null ? "(tombstone)" : new String(record.value(), UTF_8))
                .toList();
    }

    @Test
    void linesKeepTheirBytesWhereverTheyGo() throws IOException {
        Files.write(
                shell.folder.resolve("in.jsonl"),
                "ï»¿{\"n\": 1.50 }\r\n{\"n\":-1}\r\n\r\n{\"n\":\"ÿ\"}\n{\"n\":2}".getBytes(ISO_8859_1));
        Shell.Ran ran = shell.dq("filter " + POSITIVE + " --from in.jsonl --to good.jsonl --dead-letter bad.jsonl");
        assertThat(ran.exit()).isZero();
        assertThat(ran.err()).contains("4 read · 2 passed · 2 bad (1 schema, 1 malformed)");
        assertThat(new String(bytes("good.jsonl"), ISO_8859_1)).isEqualTo("ï»¿{\"n\": 1.50 }\r\n{\"n\":2}\n");
        assertThat(new String(bytes("bad.jsonl"), ISO_8859_1)).isEqualTo("{\"n\":-1}\r\n{\"n\":\"ÿ\"}\n");
        assertThat(shell.pipe("[\n {\"n\":\n1},\n {\"n\":-1}\n]", "filter " + POSITIVE)
                        .out())
                .isEqualTo("{\"n\": 1}\n");
    }

    @Test
    void bothOutputsOfACsvCanBeReadByTheSameRules() throws IOException {
        Files.write(
                shell.folder.resolve("in.csv"),
                "Export\r\nname;n\r\n\"Zoë \\\"Z\\\"\";1,5\r\nÅsa;-2\r\nragged\r\nTotal;0\r\n".getBytes(ISO_8859_1));
        shell.file("dq.yaml", """
                sources:
                  s: {from: in.csv, encoding: latin1, skip: 1, footer-rows: 1, escape: '\\', decimal-separator: ","}
                measures: [{type: schema, columns: {n: {type: double, min: 0}}}]
                """);
        assertThat(shell.dq("filter --to good.csv --dead-letter bad.csv").err())
                .contains("reading", "3 read · 1 passed");
        assertThat(new String(bytes("good.csv"), ISO_8859_1))
                .isEqualTo("Export\r\nname;n\r\n\"Zoë \\\"Z\\\"\";1,5\r\nTotal;0\r\n");
        assertThat(new String(bytes("bad.csv"), ISO_8859_1))
                .isEqualTo("Export\r\nname;n\r\nÅsa;-2\r\nragged\r\nTotal;0\r\n");
        assertThat(shell.dq("measure --source s=good.csv --format json").each("status m.total"))
                .containsExactly("pass 1");
        assertThat(shell.pipe("\uFEFFn\n", "filter --input-format csv " + POSITIVE)
                        .out())
                .isEqualTo("\uFEFFn\n");
    }

    @Test
    void itSetsAsideExactlyTheRecordsThatMeasureCallsBad() throws IOException {
        SplittableRandom random = new SplittableRandom(7);
        List<String> odd = List.of("null", "\"\"", "-3", "2.5", "\"7\"", "\"x\"", "[1]", "1e2");
        List<String> lines = IntStream.range(0, 30_000)
                .mapToObj(i -> "{\"i\":%s,\"id\":%s,\"n\":%s,\"shop\":%s%s"
                        .formatted(
                                i,
                                random.nextInt(1_000_000),
                                random.nextInt(9) == 0 ? odd.get(random.nextInt(odd.size())) : i % 50,
                                random.nextInt(52),
                                random.nextInt(500) == 0 ? "" : "}"))
                .toList();
        String input = String.join("\n", lines) + "\n";
        shell.file("in.jsonl", input)
                .file(
                        "shops.csv",
                        IntStream.range(0, 50).mapToObj(Integer::toString).collect(joining("\n", "shop\n", "\n")))
                .file("dq.yaml", """
                        sources: {s: in.jsonl, shops: shops.csv}
                        measures:
                          - {type: completeness, source: s, columns: [n], tags: row}
                          - {type: schema, source: s, columns: {n: {type: int, min: 0}}, where: i % 2 = 0, tags: row}
                          - {type: validity, source: s, require: n <> 13, tags: row}
                          - {type: reference, source: s, target: shops, key: [shop], tags: row}
                          - {type: duplication, source: s, columns: [id]}
                        """);
        for (String select : List.of("", " --select tag:row")) {
            String folder = "bad" + select.length();
            shell.dq("measure --bad-records " + folder + select);
            SortedSet<Integer> bad = new TreeSet<>();
            for (File list : shell.folder.resolve(folder).toFile().listFiles()) {
                Files.readAllLines(list.toPath())
                        .forEach(line -> bad.add(Integer.parseInt(Shell.pick(line, "position.row")) - 1));
            }
            assertThat(bad).hasSizeBetween(1000, 10_000);
            Shell.Ran ran = shell.pipe(input, "filter --from - --dead-letter dead.jsonl" + select);
            assertThat(shell.read("dead.jsonl").lines())
                    .as(ran.err())
                    .isEqualTo(bad.stream().map(lines::get).toList());
            assertThat(ran.out().lines().count()).isEqualTo(lines.size() - bad.size());
        }
    }

    @Test
    void onlyAFailThatTheUserWroteChangesTheExitCode() {
        String input = "{\"n\":1,\"g\":1}\n{\"n\":null,\"g\":2}\n{\"n\":1,\"g\":2}\nbroken\n";
        String check = "filter --check '{type: completeness, columns: [n]%s}'";
        assertThat(shell.pipe(input, check.formatted("")).exit()).isZero();
        assertThat(shell.pipe(input, check.formatted(", fail: bad > 40%")).exit())
                .isZero();
        Shell.Ran failed = shell.pipe(input, check.formatted(", by: g, fail: bad > 40%"));
        assertThat(failed.exit()).isEqualTo(1);
        assertThat(failed.err()).contains("completeness g=2: bad is 50%, above 40%", "--dead-letter keeps them");
        assertThat(failed.out()).hasLineCount(2);
    }

    @Test
    void aLivePipeIsAnsweredRecordByRecordAndAMisspelledColumnIsAnError() throws Exception {
        PipedOutputStream feed = new PipedOutputStream();
        Shell.Running live =
                shell.start(new PipedInputStream(feed), "filter --check '{type: completeness, columns: [note]}'");
        feed.write("{\"id\":1,\"other\":1}\n".getBytes(UTF_8));
        feed.flush();
        Shell.eventually(() -> live.soFar().err().contains("counts as null"));
        feed.write("{\"note\":1}\n".getBytes(UTF_8));
        feed.flush();
        Shell.eventually(() -> live.soFar().out().equals("{\"note\":1}\n"));
        feed.close();
        assertThat(live.await().exit()).isZero();
        Shell.Ran typo = shell.pipe("{\"note\":1}\n", "filter --check '{type: completeness, columns: [notte]}'");
        assertThat(typo.exit()).isEqualTo(2);
        assertThat(typo.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --check '{type: profiling}'                                    | cannot run profiling
            --check '{type: duplication}' --from kafka:a                   | needs --once
            --check '{type: completeness}' --from a.csv --to kafka:b       | cannot go to a topic
            --check '{type: completeness}' --from a.parquet                | one text file
            --check '{type: completeness}' --from .                        | one text file
            --check '{type: completeness}' --from a.csv --to a.csv         | are both
            --check '{type: validity, require: m > 1}' --from a.csv --to b | no column
            --check '{type: completeness}' --to b --dead-letter ./b        | are both
            --config dq.yaml --to b                                        | is the source
            """)
    void whatItCannotDoIsRefusedByName(String arguments, String message) throws IOException {
        Shell.Ran ran = shell.file("a.csv", "n\n1\n")
                .file("b", "kept")
                .file(
                        "dq.yaml",
                        "{sources: {a: a.csv, b: b}, measures: [{type: reference, source: a, target: b, key: [n]}]}")
                .dq("filter " + arguments);
        assertThat(ran.err()).contains(message);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(shell.read("a.csv") + shell.read("b")).isEqualTo("n\n1\nkept");
    }

    @Test
    void betweenLiveTopicsRecordsKeepAllTheyHaveAndDeadLettersCanBeSentAgain() throws Exception {
        create(source, 1);
        String dead = target + "-dead";
        try (Shell.Running live =
                        shell.start("filter %s --from kafka:%s --to kafka:%s --dead-letter kafka:%s --group %2$s"
                                .formatted(POSITIVE, source, target, dead));
                KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            for (String value : Arrays.asList("{\"n\":\n1}", "{\"n\":-77}", null, "?")) {
                ProducerRecord<byte[], byte[]> record = record(source, 0, 1234L, value);
                record.headers().add("trace", new byte[] {7});
                producer.send(record).get();
            }
            Shell.eventually(() -> committed(source).containsValue(4L));
            assertThat(live.stop().exit()).isZero();
        }
        String respelled = " --from kafka:%1$s --once --dead-letter kafka://%2$s/%1$s"
                .formatted(source, clients().servers());
        assertThat(shell.dq("filter " + POSITIVE + respelled).err()).contains("are the same topic");
        assertThat(values(target)).containsExactly("{\"n\":\n1}", "(tombstone)");
        assertThat(consume(dead))
                .extracting(record ->
                        new String(record.headers().lastHeader("dq-cause").value(), UTF_8))
                .containsExactly("schema: nonConforming (n)", "malformed");
        assertThat(shell.dq("replay --from kafka:%s --to kafka:%s".formatted(dead, target))
                        .err())
                .contains("sending 2 records");
        assertThat(consume(target)).hasSize(4).allSatisfy(record -> {
            assertThat(record.key()).asString(UTF_8).isEqualTo("key");
            assertThat(record.timestamp()).isEqualTo(1234);
            assertThat(record.headers()).containsExactly(new RecordHeader("trace", new byte[] {7}));
        });
    }
}
