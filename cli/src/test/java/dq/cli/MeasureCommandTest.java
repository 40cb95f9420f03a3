package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

class MeasureCommandTest extends InShell {
    @BeforeEach
    void writeFiles() throws IOException {
        shell.file("s.csv", "id,name\n1,Fig\n2,Plum\n")
                .file("t.csv", "id,name\n1,Fig\n2,\u001b[2J\n")
                .file("dq.yaml", """
                name: shop
                sources: {s: s.csv, t: t.csv}
                measures:
                  - {name: a&b, type: accuracy, source: s, target: t, key: [id], warn: bad > 0, fail: "bad > ${limit:-10%}"}
                  - {type: duplication, source: s}
                """);
    }

    @Test
    void printsALineAMeasureAndThenTheRecordsAtFault() {
        Shell.Ran ran = shell.dq("measure");
        assertThat(ran.exit()).isEqualTo(1);
        assertThat(ran.out().replaceAll("in [0-9.]+ s", "in N s")).isEqualTo("""
                shop  s 2 rows · t 2 rows

                FAIL  a&b           50% matched     1 changed (name) · 0 missing · 0 extra
                pass  duplication   no duplicates

                a&b: bad is 50%, above 10%
                  id=2  name: "Plum" → "\\u001b[2J"

                1 failed, 1 passed in N s
                """);
    }

    @Test
    void coloursOnlyATerminalThatAllowsIt() {
        shell.screen = new Terminal.Screen(true, false, 80);
        assertThat(shell.dq("measure").out()).contains("\u001b[1;31mFAIL");
        shell.environment.put("NO_COLOR", "1");
        assertThat(shell.dq("measure").out()).doesNotContain("\u001b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            measure --source t=s.csv | 0 | 2 passed
            measure --var limit=60% | 0 | 1 warned
            measure --var limit=60% --fail-on warn | 1 | 1 warned
            measure --source t=gone.csv | 3 | gone.csv: no such file
            measure --source u=s.csv | 2 | has no source "u"
            measure --config none.yaml | 2 | none.yaml
            measure --formt json | 2 | did you mean --format?
            measure --memory 5 | 2 | 512MB
            measure s.csv | 2 | --check
            measure s.csv --check '{type: completeness, columns: [nam]}' | 2 | did you mean "name"?
            mesure | 2 | did you mean measure?
            validate --source t=gone.csv | 0 | is valid
            completion | 0 | --bad-records
            transform --corrupt 20 | 2 | from 0 to 1
            transform --from s.csv | 2 | JSON lines
            transform copy --from s.csv --to s.csv | 2 | are both
            gen --rate 0 | 2 | above 0
            """)
    void exitsWithTheCodeOfWhatHappened(String line, int exit, String words) {
        Shell.Ran ran = shell.dq(line);
        assertThat(ran.out() + ran.err()).contains(words).doesNotContain("\tat ");
        assertThat(ran.exit()).isEqualTo(exit);
    }

    @Test
    void checksAPipeWithoutARuleFile() {
        Shell.Ran ran = shell.pipe(
                "at\n2026-05-01T10:00:00Z\n",
                "measure - --input-format csv --at 2026-05-01T11:00:00Z --format json --check '{type: freshness, column: at, within: 2h}' --check '{type: profiling}'");
        assertThat(ran.each("status m.age measures.1.name")).containsExactly("pass 3600000 profiling");
    }

    @Test
    void writesJunitThatAParserReads() throws Exception {
        Document xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(
                        shell.dq("measure --format junit").out().getBytes(UTF_8)));
        assertThat(XPathFactory.newInstance()
                        .newXPath()
                        .evaluate(
                                "concat(//testsuite/@tests, ' ', //testsuite/@failures, ' ', //testcase[failure]/@name)",
                                xml))
                .isEqualTo("2 1 a&b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "measure", "validate", "gen", "transform", "demo", "broker", "completion"})
    void everyCommandHasHelpWithExamples(String command) {
        Shell.Ran ran = shell.dq(command + " --help");
        assertThat(ran.exit()).isZero();
        assertThat(ran.out().substring(ran.out().indexOf("Examples:"))).contains("dq " + command);
    }

    @Test
    void showsProgressWhileATerminalWaits() throws Exception {
        shell.screen = new Terminal.Screen(false, true, 80);
        Shell.Running running;
        try (PipedOutputStream feed = new PipedOutputStream()) {
            running = shell.start(new PipedInputStream(feed), "measure - --check '{type: profiling}'");
            Shell.eventually(() -> running.soFar().err().contains("waiting for data"));
        }
        assertThat(running.await().err()).endsWith("\r\u001b[K");
    }

    @Test
    void aMisspelledPluginIsAUsageError() {
        Shell.Ran ran = shell.dq("plugin icebreg");
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("did you mean \"iceberg\"?");
    }
}
