package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.alert.Receiver;
import dq.cli.terminal.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamAlertTest extends OnKafka {
    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    @AutoClose
    private final Receiver receiver = new Receiver();

    private int minute;

    StreamAlertTest() throws IOException {}

    /** Sends a record for each of the next windows, and starts the job anew at that hour of the clock. */
    private Shell.Ran windows(int hour, String... values) throws Exception {
        for (String value : values) {
            send(source, 0, START + 60_000L * minute++, "{\"n\":" + value + "}");
        }
        return shell.dq("measure --once --format json --at 2026-01-01T%02d:00:00Z".formatted(hour));
    }

    @Test
    void alertsOnEnteringAfterRepeatAndOnRecoveryAcrossRestarts() throws Exception {
        shell.file("dq.yaml", """
                name: j
                sources: {s: "${S}"}
                measures: [{type: completeness, columns: [n]}]
                stream: {window: 1m}
                history: h.db
                alerts: [{to: "%s", repeat: 2h, retry-for: 0s}]
                """.formatted(receiver.url()));
        assertThat(windows(1).exit()).isEqualTo(3);
        assertThat(windows(1).exit()).isEqualTo(3);
        create(source, 1);
        windows(1, "1", "null", "null");
        windows(2, "null");
        assertThat(receiver.each("event title"))
                .containsExactly(
                        "alert dq j: run hit an error",
                        "recovery dq j: run recovered",
                        "alert dq j: completeness failed");
        assertThat(receiver.each("text").get(2))
                .contains("2026-01-01 00:01 to 00:02 UTC", source + "-0@1  n is missing");

        receiver.accepted.clear();
        receiver.usual = new Receiver.Answer(503, "");
        Shell.Ran deaf = windows(3, "null", "null", "1", "1");
        assertThat(deaf.each("status")).containsExactly("fail", "fail", "pass", "pass");
        assertThat(deaf.exit()).isEqualTo(3);
        assertThat(deaf.err()).contains("status 503", "2 alerts did not reach");

        receiver.usual = new Receiver.Answer(200, "");
        assertThat(windows(4).exit()).isZero();
        assertThat(receiver.each("event title"))
                .containsExactly("reminder dq j: completeness failed again", "recovery dq j: completeness recovered");
        assertThat(shell.dq("history --format json").each("m.bad"))
                .containsExactly("0", "1", "1", "1", "1", "1", "0", "0");
    }

    @Test
    void aWindowIsSetAgainstTheOneBeforeIt() throws Exception {
        shell.file(
                "dq.yaml",
                "{sources: {s: '${S}'}, measures: [{type: profiling, fail: columns.n.max changes > 5}], stream: {window: 1m}, history: h.db}");
        assertThat(windows(1, "1", "6", "12", "12").each("status")).containsExactly("pass", "pass", "fail", "pass");
    }

    @Test
    void aSourceCanTypeAKafkaColumnThatNoMeasureNames() throws Exception {
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: '${S}', types: {_offset: bigint}}}, measures: [{type: completeness, columns: [n]}], stream: {window: 1m}}");
        assertThat(windows(1, "1").each("m.complete")).containsExactly("1");
    }

    /** Runs to the present end with a standard output that fails in this way. */
    private int runWithOutputThat(Callable<?> fails, String... more) {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                try {
                    fails.call();
                } catch (IOException | RuntimeException e) {
                    throw e;
                } catch (Exception e) {
                    throw new AssertionError(e);
                }
            }
        };
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                out,
                OutputStream.nullOutputStream(),
                shell.environment,
                shell.folder,
                Terminal.Screen.NONE,
                Clock.systemUTC());
        return Dq.run(
                terminal,
                Stream.concat(Stream.of("measure", "--once"), Stream.of(more)).toArray(String[]::new));
    }

    private void failingJob() throws Exception {
        shell.file(
                "dq.yaml",
                "{sources: {s: '${S}'}, measures: [{type: completeness}], stream: {window: 1m}, alerts: [{to: '%s', when: error}]}"
                        .formatted(receiver.url()));
        send(source, 0, START, "{\"n\":null}");
    }

    @Test
    void aCrashOfAnyKindSendsAnAlert() throws Exception {
        failingJob();
        assertThat(runWithOutputThat(() -> {
                    throw new IllegalStateException("unforeseen");
                }))
                .isEqualTo(3);
        assertThat(receiver.each("text")).singleElement().asString().contains("dq has a bug", "unforeseen");
    }

    @ParameterizedTest
    @ValueSource(strings = {"junit", "json"})
    void failingDataExitsWithOneAlthoughNobodyReadsTheOutput(String format) throws Exception {
        failingJob();
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            assertThat(runWithOutputThat(() -> sink.write(ByteBuffer.allocate(1)), "--format", format))
                    .isEqualTo(1);
        }
        assertThat(receiver.accepted).isEmpty();
    }

    @Test
    void aStreamThatCannotStartIsAnErrorInItsJunitReport() throws Exception {
        shell.file("dq.yaml", "{sources: {s: '${S}'}, measures: [{type: completeness}], stream: {window: 1m}}");
        assertThat(shell.dq("measure --once --format junit").out()).contains("errors=\"1\"", "There is no topic");
    }

    private void alertOn(String measures, String keys) throws Exception {
        create(source, 1);
        shell.file(
                "dq.yaml",
                "{name: j, sources: {s: '${S}'}, measures: [%s], stream: {window: 1m, checkpoint: state}, alerts: [{to: '%s'%s}]}"
                        .formatted(measures, receiver.url(), keys));
    }

    @Test
    void neitherAnEmptyWindowNorASinglePassIsARecovery() throws Exception {
        alertOn("{type: completeness, columns: [n], where: n IS NULL OR n < 9}", ", for: 2");
        windows(1, "null", "1", "null");
        assertThat(receiver.accepted).isEmpty();
        windows(1, "null");
        assertThat(windows(1, "9", "9", "9", "null", "1", "null", "1").each("m.total"))
                .startsWith("0", "0", "0");
        assertThat(receiver.each("event")).containsExactly("alert");
        windows(1, "1");
        assertThat(receiver.each("event")).containsExactly("alert", "recovery");
    }

    @Test
    void whatChangesDuringAnIncidentIsOneMessage() throws Exception {
        alertOn(
                Stream.of(1, 2, 3, 4)
                        .map(n -> "{name: m%1$s, type: validity, require: n < %1$s}".formatted(n))
                        .collect(joining(", ")),
                "");
        windows(1, "1", "2", "3", "4", "3");
        assertThat(receiver.each("title")).containsExactly("dq j: m1 failed", "dq j: m1, m2, m3 failed");
    }

    @Test
    void theOpenAlertsOfTheFirstReleaseStayOpen() throws Exception {
        alertOn("{type: completeness}", "");
        Files.createDirectory(shell.folder.resolve("state"));
        try (InputStream sample = getClass().getResourceAsStream("alerts-1.json")) {
            // An alert's key comes from its address, and this test's server has another port than the sample's had.
            String key = UUID.nameUUIDFromBytes((receiver.url() + "[FAIL, ERROR]").getBytes(UTF_8))
                    .toString();
            shell.file(
                    "state/alerts.json",
                    new String(sample.readAllBytes(), UTF_8)
                            .replace(
                                    UUID.nameUUIDFromBytes("http://127.0.0.1:1[FAIL, ERROR]".getBytes(UTF_8))
                                            .toString(),
                                    key));
        }
        windows(1, "null", "1");
        assertThat(receiver.each("event")).containsExactly("alert", "recovery");
    }
}
