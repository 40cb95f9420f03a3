package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Size limits under a small heap, and a disk or engine that fails. Each ends in the right answer or a message. */
@Tag("servers")
class FaultsIT extends InShell {
    private Shell.Ran capped(String arguments) throws Exception {
        return Bash.run(shell, "DQ_JAVA_OPTS=-Xmx400m dq measure --memory 200MB --format json " + arguments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jsonl", "csv"})
    void anOversizedRecordIsMalformedAndItsNeighboursAreRead(String format) throws Exception {
        String row = format.equals("csv") ? "1,%s\n" : "{\"id\":1,\"v\":\"%s\"}\n";
        shell.file(
                "s." + format,
                (format.equals("csv") ? "id,v\n" : "")
                        + row.formatted("a")
                        + row.formatted("x".repeat(40 << 20))
                        + row.formatted("b"));
        Shell.Ran ran = capped("s." + format + " --check '{type: completeness}'");
        assertThat(ran.each("status m.total sources.s.malformed")).as(ran.err()).containsExactly("fail 2 1");
    }

    @Test
    void aRecordThatIsNestedTooDeepIsMalformed() throws Exception {
        IntFunction<String> nested = depth -> "{\"v\":" + "[".repeat(depth) + "]".repeat(depth) + "}\n";
        shell.file("s.jsonl", nested.apply(990) + nested.apply(1_000_000));
        Shell.Ran ran = capped("s.jsonl --check '{type: completeness}'");
        assertThat(ran.each("m.total sources.s.malformed")).as(ran.err()).containsExactly("1 1");
    }

    @Test
    void endlessFieldsAndGroupsAreRefused() throws Exception {
        shell.file(
                "s.jsonl",
                IntStream.range(0, 150_000)
                        .mapToObj("{\"id\":%1$d,\"f%1$d\":1}\n"::formatted)
                        .collect(Collectors.joining()));
        Shell.Ran fields = capped("s.jsonl --check '{type: completeness}'");
        assertThat(fields.exit()).isEqualTo(3);
        assertThat(fields.err()).contains("more than 10,000 different fields");

        Shell.Ran groups = capped("s.jsonl --check '{type: completeness, columns: [id], by: [id]}'");
        assertThat(groups.exit()).isEqualTo(3);
        assertThat(groups.out()).contains("more than 100,000 groups");
    }

    @Test
    void aRuleFileThatIsOrExpandsTooLargeIsRefused() throws IOException {
        String aliases = "a0: &a0 [x, x]\n"
                + IntStream.range(0, 40)
                        .mapToObj(i -> "a%2$d: &a%2$d [*a%1$d, *a%1$d]\n".formatted(i, i + 1))
                        .collect(Collectors.joining());
        for (String rules : List.of(aliases, "a: &a [*a]", "a: " + "[".repeat(100_000), "# " + "x".repeat(4_000_000))) {
            Shell.Ran ran = shell.file("dq.yaml", rules).dq("validate");
            assertThat(ran.exit()).isEqualTo(2);
            assertThat(ran.err()).containsPattern("alias|[Nn]est|large|MB");
        }
    }

    @Test
    void aRegexThatWouldBacktrackForEverEnds() throws IOException {
        shell.file("s.jsonl", "{\"v\":\"" + "a".repeat(5000) + "!\"}").file("dq.yaml", """
                sources: {s: s.jsonl}
                measures:
                  - {type: schema, columns: {v: {pattern: "(a+)+$"}}}
                  - {type: completeness, require: "v rlike '^(a|aa)+$' or regexp_replace(v, '(a*)*b', '') = ''"}
                """);
        assertThat(shell.dq("measure --format json").each("m.bad measures.1.metrics.bad"))
                .containsExactly("1 1");
    }

    /** The limit on a file's size makes writes fail as on a full disk: first the spool's, then only the bad records'. */
    @ParameterizedTest
    @ValueSource(ints = {100, 2000})
    void aFullDiskLeavesNoResult(int kilobytes) throws Exception {
        shell.dq("gen --count 20000 --to s.jsonl");
        shell.file(
                "dq.yaml",
                "{sources: {s: s.jsonl}, measures: [{type: duplication, columns: [name]}], sinks: [results]}");
        Shell.Ran ran = Bash.run(shell, "dq --version; ulimit -f " + kilobytes + "; dq measure --bad-records bad");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.out() + ran.err()).contains("File too large").doesNotContain("bug");
        try (Stream<Path> files = Files.walk(shell.folder)) {
            assertThat(files.filter(file -> file.toString().endsWith("duplication.jsonl")))
                    .isEmpty();
        }
        assertThat(shell.folder.resolve("tmp")).isEmptyDirectory();
    }

    @Test
    void aStreamWhoseEngineCannotStartSaysSoAndUsesUpNoWindow() throws Exception {
        OnKafka.startBroker();
        OnKafka.create("no-engine", 1);
        OnKafka.send("no-engine", 0, 1000L, "{\"id\":1}");
        shell.environment.put("DQ_BOOTSTRAP_SERVER", OnKafka.clients().servers());
        shell.file("dq.yaml", """
                sources: {s: "kafka:no-engine"}
                stream: {window: 1m, checkpoint: state}
                measures: [{type: completeness}]
                """);

        Shell.Ran ran = Bash.run(shell, "dq --version; DQ_JAVA_OPTS=-Dos.arch=unknown dq measure --once");

        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("Cannot start the embedded DuckDB").doesNotContain("dq has a bug");
        assertThat(shell.dq("measure --once --format json").each("m.complete")).containsExactly("1");
    }

    @Test
    void aTemporaryFolderThatCannotBeUsedIsNamed() throws Exception {
        Shell.Ran ran = Bash.run(
                shell, "dq gen --to s.jsonl; TMPDIR=s.jsonl/tmp dq measure s.jsonl --check '{type: profiling}'");
        assertThat(ran.exit()).isEqualTo(3);
        assertThat(ran.err()).contains("s.jsonl/tmp", "TMPDIR");
    }
}
