package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.alert.Receiver;
import dq.history.History;
import dq.history.HistoryConfig;
import dq.io.Address;
import dq.result.Labels;
import dq.result.Result;
import dq.sink.ResultEnvelope;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One broken part hides no other, and every output hears of it. */
class FailuresTest extends InShell {
    @AutoClose
    private final Receiver receiver = new Receiver();

    FailuresTest() throws IOException {}

    @BeforeEach
    void writeRows() throws IOException {
        shell.file("a.csv", "id\n1\n1\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "measure --report a.html --report b.html",
                "measure --format json --format text",
                "gen --count 1 --count 2",
                "measure --source s=a --source s=b"
            })
    void aFlagThatDoesNotRepeatIsRefusedTheSecondTime(String line) {
        Shell.Ran ran = shell.dq(line);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).containsAnyOf("is given twice", "two addresses");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gone.csv | type: duplication                     | 3 | no such file
            a.csv    | type: duplication, columns: [nope]    | 2 | has no column
            a.csv    | type: profiling, fail: columns.x.max changes > 1 | 2 | unknown metric
            """)
    void aMissingSourceOrColumnIsAnErrorOfItsOwnMeasures(String from, String keys, int exit, String cause)
            throws IOException {
        shell.file("dq.yaml", """
                sources: {broken: %s, a: a.csv}
                measures: [{name: first, source: broken, %s}, {name: second, type: duplication, source: a}]
                history: h.db
                sinks: [out]
                alerts: ["%s"]
                """.formatted(from, keys, receiver.url()));
        Shell.Ran ran = shell.dq("measure --format junit --bad-records bad --report r.html --at 1970-01-01T00:00:01Z");
        assertThat(ran.exit()).isEqualTo(exit);
        assertThat(ran.err()).contains(cause);
        assertThat(ran.out()).contains("tests=\"2\" failures=\"1\" errors=\"1\"", cause);
        assertThat(shell.read("bad/second.jsonl")).contains("duplicate");
        assertThat(shell.read("r.html")).contains(cause, "1 in error, 1 failed");
        assertThat(Shell.pick(shell.read("out/dq/1000/result.json"), "measures.0.status measures.1.metrics.bad"))
                .isEqualTo("error 1");
        assertThat(shell.dq("history --format json").each("status measures.1.status"))
                .containsExactly("error fail");
        assertThat(receiver.each("title")).containsExactly("dq dq: first hit an error; second failed");
    }

    @Test
    void aMissingSourceThatNoMeasureReadsIsAnErrorToo() throws IOException {
        Shell.Ran ran = shell.file(
                        "dq.yaml", "{sources: {gone: gone.csv, a: a.csv}, measures: [{type: completeness, source: a}]}")
                .dq("measure --format json");
        assertThat(ran.each("status measures.0.status measures.1.name sources.gone"))
                .containsExactly("error pass source gone -");
        assertThat(ran.exit()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sinks: [a.csv] | --report r.html
            sinks: []      | --report a.csv/r.html
            sinks: []      | --bad-records bad
            """)
    void anOutputThatFailsIsAnErrorForTheHistoryAndTheAlerts(String sinks, String flags) throws IOException {
        Files.createDirectories(shell.folder.resolve("bad/completeness.jsonl/in the way"));
        shell.file(
                "dq.yaml",
                "{sources: {a: a.csv}, measures: [{type: completeness}], history: h.db, %s, alerts: ['%s']}"
                        .formatted(sinks, receiver.url()));
        Shell.Ran ran = shell.dq("measure " + flags);
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.out()).contains("100% complete");
        assertThat(ran.err()).contains("Cannot write").doesNotContain("Cannot read");
        assertThat(shell.dq("history --format json").each("status measures.0.status"))
                .containsExactly("error pass");
        assertThat(receiver.each("text")).singleElement().asString().contains("run hit an error", "Cannot write");
    }

    @Test
    void whenTheReportCannotBeWrittenTheResultIsPrintedAndNoEarlierReportStays() throws IOException {

        shell.file("r.html", "an earlier pass");
        // The report is written under this name and then renamed.
        Files.createDirectories(shell.folder.resolve(".r.html.partial/in the way"));
        Shell.Ran ran = shell.dq("measure a.csv --check '{type: duplication}' --report r.html");
        assertThat(ran.out()).contains("FAIL");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(shell.folder.resolve("r.html")).doesNotExist();
    }

    @Test
    void aRerunThatFailsLeavesNoEarlierResultBesideItsBadRecords() throws IOException {
        shell.file("dq.yaml", "{sources: {a: a.csv}, measures: [{type: duplication}], sinks: [out]}");
        shell.dq("measure --at 1970-01-01T00:00:01Z");
        assertThat(shell.folder.resolve("out/dq/1000/result.json")).exists();
        Files.createDirectories(shell.folder.resolve("out/dq/1000/.duplication.jsonl.partial/in the way"));
        assertThat(shell.dq("measure --at 1970-01-01T00:00:01Z").exit()).isEqualTo(3);
        assertThat(shell.folder.resolve("out/dq/1000/result.json")).doesNotExist();
    }

    @Test
    void aChangeIsFoundAcrossAnyNumberOfErrors() throws IOException {
        shell.file(
                        "dq.yaml",
                        "{name: j, sources: {a: b.csv}, measures: [{type: completeness, fail: total falls > 30%}], history: h.db}")
                .file("b.csv", "id\n" + "1\n".repeat(100))
                .dq("measure --at 1970-01-01T00:00:01Z");
        History history =
                HistoryConfig.at(new Address.File(shell.folder.resolve("h.db"))).open();
        for (int second = 2; second < 130; second++) {
            history.send(ResultEnvelope.of(
                    Result.empty("j", Instant.ofEpochSecond(second), null, null, Labels.NONE)
                            .failedBy("down"),
                    "{}",
                    new TreeMap<>()));
        }
        assertThat(shell.file("b.csv", "id\n1\n").dq("measure").out())
                .contains("FAIL  completeness   1 row   100% complete", "total fell 99% from 100 to 1");
        assertThat(shell.dq("history h.db").out()).containsPattern("completeness +total");
    }

    @Test
    void initAllowsNoFaultThatMostRowsHave() throws IOException {
        String rules = shell.file("a.csv", "id,v\n1,a\n2,b\n")
                .file("b.csv", "id,v\n1,x\n2,y\n")
                .dq("init a.csv --target b.csv")
                .out();
        assertThat(rules.substring(rules.indexOf("type: accuracy")))
                .contains("2 bad (100%). That is too much to allow")
                .doesNotContain("fail:");
        assertThat(shell.file("dq.yaml", rules).dq("measure").exit()).isEqualTo(1);
    }

    @Test
    void aBusyWebhookIsTriedAgainAndOneThatAsksForALongPauseIsNot() throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {a: a.csv}, measures: [{type: duplication}], alerts: [{to: '%s', format: dingtalk}]}"
                        .formatted(receiver.url()));
        receiver.answers.add(new Receiver.Answer(200, "{\"errcode\":-1,\"errmsg\":\"busy\"}"));
        assertThat(shell.dq("measure").exit()).isEqualTo(1);
        assertThat(receiver.accepted).hasSize(2);
        for (String pause : List.of("600", "Fri, 31 Dec 2100 23:59:59 GMT", "1")) {
            receiver.retryAfter = pause;
            receiver.answers.add(new Receiver.Answer(429, ""));
            Shell.Ran ran = shell.dq("measure");
            assertThat(ran.err().contains("asks to be left alone")).isEqualTo(!pause.equals("1"));
        }
        assertThat(receiver.accepted).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"a.jsonl.zst, 5", "a.jsonl.gz, 5", "a.jsonl.gzip, 5", "a.jsonl.gz, 0"})
    void whatIsWrittenUnderACompressedNameCanBeReadBack(String name, int count) {
        shell.dq("gen --count " + count + " --to " + name);
        assertThat(shell.dq("profile " + name + " --format json").each("m.total"))
                .containsExactly(String.valueOf(count));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.parquet", "a.jsonl.bz2"})
    void linesAreNotWrittenUnderTheNameOfAnotherFormat(String name) {
        assertThat(shell.dq("gen --to " + name).exit()).isEqualTo(2);
        assertThat(shell.folder.resolve(name)).doesNotExist();
    }

    @Test
    void aLaterRunRemovesTheCopyOfBadRecordsThatAKilledOneLeft() throws IOException {
        Files.createDirectories(shell.folder.resolve("bad"));
        shell.file("bad/.999999999.partial", "half")
                .dq("measure a.csv --check '{type: duplication}' --bad-records bad");
        assertThat(shell.folder.resolve("bad").toFile().list()).containsExactly("duplication.jsonl");
    }
}
