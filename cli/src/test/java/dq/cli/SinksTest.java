package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.io.hdfs.MiniHdfs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The sinks that need a broker or HDFS, and what the command line makes of a sink that fails. */
class SinksTest extends OnKafka {
    private static final String MEASURE = "measure --format json --at 1970-01-01T00:00:01Z";

    @RegisterExtension
    final MiniHdfs hdfs = new MiniHdfs();

    @BeforeEach
    void writeData() throws IOException {
        shell.file("in.jsonl", "{\"id\":1}\n{\"id\":null}\n");
    }

    private Shell rules(String sinks) throws IOException {
        return shell.file("dq.yaml", """
                name: job
                sources: {in: in.jsonl}
                measures: [{name: a/b, type: completeness, columns: [id]}]
                sinks: [%s]
                """.formatted(sinks));
    }

    private static String text(ConsumerRecord<byte[], byte[]> record) {
        return new String(record.value(), UTF_8);
    }

    @Test
    void hdfsHoldsTheSameAsAFolder() throws IOException {
        Shell.Ran ran = rules("all, '" + hdfs.address() + "'").dq(MEASURE);
        assertThat(ran.exit()).as(ran.err()).isEqualTo(1);
        assertThat(hdfs.read("job/1000/result.json")).isEqualTo(ran.out());
        assertThat(hdfs.read("job/1000/a%2Fb.jsonl")).isEqualTo(shell.read("all/job/1000/a%2Fb.jsonl"));
    }

    @Test
    void aJobWithoutHdfsLoadsNoHadoopClass() throws Exception {
        rules("all");
        Process run = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xlog:class+load:file=classes.txt",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Dq.class.getName(),
                        "measure")
                .directory(shell.folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(shell.folder.resolve("out.txt").toFile())
                .start();
        assertThat(run.waitFor()).isEqualTo(1);
        assertThat(Files.readAllLines(shell.folder.resolve("classes.txt")))
                .anyMatch(line -> line.contains("dq.io.local.LocalFolderStore"))
                .noneMatch(line -> line.contains("org.apache.hadoop"));
    }

    @Test
    void aTopicGetsOnlyTheResultByDefault() throws IOException {
        Shell.Ran ran = rules("'${T}'").dq(MEASURE);
        assertThat(consume(target))
                .map(SinksTest::text)
                .containsExactly(ran.out().strip());
    }

    @Test
    void aTopicGetsBadRecordsBeforeTheirResult() throws IOException {
        shell.file("in.jsonl", "{\"id\":null}\nbroken\n");
        rules("{to: '${T}', bad-records: true}").dq(MEASURE);
        assertThat(consume(target))
                .map(record -> String.join(
                        " ",
                        new String(record.key(), UTF_8),
                        new String(record.headers().lastHeader("dq-kind").value(), UTF_8),
                        Shell.pick(text(record), "result measure reason status")))
                .containsExactly(
                        "job-1000 bad-record job-1000 a/b incomplete -",
                        "job-1000 bad-record job-1000 in.malformed malformed -",
                        "job-1000 result - - - fail");
    }

    @Test
    void aBadRecordTooLargeForTheTopicKeepsItsPosition() throws Exception {
        try (Admin admin = admin()) {
            admin.createTopics(
                            List.of(new NewTopic(target, 1, (short) 1).configs(Map.of("max.message.bytes", "20000"))))
                    .all()
                    .get();
        }
        String large = "é".repeat(15_000);
        shell.file(
                "in.jsonl",
                "{\"id\":null,\"note\":\"" + large + "\"}\n" + large + "\n" + "{\"id\":null}\n".repeat(500));
        Shell.Ran ran = rules("{to: '${T}', bad-records: true}").dq(MEASURE);
        assertThat(ran.exit()).as(ran.err()).isEqualTo(1);
        assertThat(consume(target))
                .map(record -> Shell.pick(text(record), "position.row truncated record text status"))
                .hasSize(2 + 500 + 1)
                .doesNotHaveDuplicates()
                .contains("1 true - - -", "2 true - - -", "3 - {\"id\":null} - -")
                .endsWith("- - - - fail");
    }

    @Test
    void sinksThatAreDownEndWithThreeAndCostNoOtherItsResult() throws IOException {
        String broker;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            broker = "127.0.0.1:" + socket.getLocalPort();
        }
        Shell.Ran ran = rules("{to: 'kafka://" + broker + "/results', retry-for: 1s}, in.jsonl, all")
                .dq(MEASURE);
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.each("id status")).containsExactly("job-1000 fail");
        assertThat(ran.err()).contains(broker + ": the broker does not answer", "in.jsonl/job/1000");
        assertThat(shell.read("all/job/1000/result.json")).isEqualTo(ran.out());
    }

    @Test
    void aTopicWithWrongSettingsCostsNoOtherSinkItsResult() throws IOException {
        Shell.Ran ran =
                rules("{to: '${T}', properties: {linger.ms: soon}}, all").dq(MEASURE);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("linger.ms");
        assertThat(shell.read("all/job/1000/result.json")).isEqualTo(ran.out());
    }

    @Test
    void hdfsIsNoPipelineEnd() {
        for (String command : List.of("gen --to %s", "transform --from %s")) {
            Shell.Ran ran = shell.dq(command.replace("%s", hdfs.address()));
            assertThat(ran.exit()).isEqualTo(2);
            assertThat(ran.err()).contains(hdfs.address(), "a local file, a topic");
        }
    }
}
