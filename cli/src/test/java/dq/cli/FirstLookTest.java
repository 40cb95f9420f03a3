package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.terminal.Terminal;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FirstLookTest extends InShell {
    private static String csv(String header, int rows, IntFunction<String> row) {
        return IntStream.rangeClosed(1, rows).mapToObj(row).collect(joining("\n", header + "\n", "\n"));
    }

    /** Saves what init prints, once it has passed. */
    private String init(String arguments) throws IOException {
        Shell.Ran ran = shell.dq("init " + arguments);
        assertThat(ran.exit()).as(ran.err()).isZero();
        Shell.Ran measured = shell.file("dq.yaml", ran.out()).dq("measure --format json");
        assertThat(measured.each("status")).as(ran.out() + measured).containsExactly("pass");
        return ran.out();
    }

    @Test
    void aProfileShowsEachColumnOnALine() throws IOException {
        shell.file("s.csv", "n,word,day\n1,a\033b,2026-01-01\n1,a\033b,2026-01-02\n3,c,2026-01-02\n,c,2026-01-04\n");
        assertThat(shell.dq("profile s.csv").out()).isEqualTo("""
                s  4 rows · 3 columns

                column  type      nulls  distinct  histogram  range · top values
                n       int     1 (25%)         2  █ ▅        1 to 3 · 1 ×2
                word    string        0         2  ██         a\\u001bb ×2 · c ×2
                day     date          0         3  ▅█ ▅       2026-01-01 to 2026-01-04 · 2026-01-02 ×2
                """);
        assertThat(shell.dq("profile s.csv --format json --columns n")
                        .each("measures.0.type m.columns.n.nulls m.columns.word"))
                .containsExactly("profiling 1 -");
    }

    @Test
    void theBinsOfSkewedNumbersShowTheirShape() throws IOException {
        shell.file(
                "s.csv",
                csv(
                        "cost,height",
                        1000,
                        i -> (i <= 950 ? 0 : (long) Math.pow(1.3, i - 950)) + "," + (i == 1 ? 99_999 : 150 + i % 40)));
        shell.dq("measure s.csv --check '{type: profiling}' --report r.html");
        assertThat(shell.read("r.html"))
                .contains(
                        ">0</span><span>950<", ">10 to under 100</span><span>9<", ">160 to under 165</span><span>125<");
    }

    @Test
    void initNamesNestedFieldsButNotThoseInsideATextAndMentionsRepeats() throws IOException {
        shell.file(
                "s.jsonl",
                csv(
                        "",
                        40,
                        i -> "{\"to\":{\"zip\":%s},\"items\":[{\"qty\":1}],\"raw\":\"{\\\"a\\\":1}\",\"note\":%s}"
                                .formatted(i / 2, i < 4 ? null : "\"n" + i / 2 + "\"")));
        assertThat(init("s.jsonl"))
                .contains(
                        "to.zip: {type: int}",
                        "\"items[*].qty\": {type: int}",
                        "note: {type: string}",
                        "Repeated rows",
                        ": 19 (")
                .doesNotContain("raw.a");
    }

    @Test
    void initAddsFreshnessOnlyForRecentTimes() throws IOException {
        shell.clock = Clock.fixed(Instant.parse("2026-03-02T06:00:00Z"), ZoneOffset.UTC);
        shell.file("s.csv", "born,placed,due\n1990-01-01,2026-03-01T10:00:00Z,2026-04-01\n");
        assertThat(init("s.csv")).contains("type: freshness\n    column: placed\n    within: 4d");
        shell.file("old.csv", "born\n1990-01-01\n");
        assertThat(init("old.csv")).doesNotContain("freshness");
    }

    @Test
    void aProfileFitsANarrowScreen() throws IOException {
        shell.file("s.csv", csv("id,text", 99, i -> i + "," + "long ".repeat(30) + i % 2));
        shell.screen = new Terminal.Screen(true, false, 60);
        shell.environment.put("NO_COLOR", "1");
        assertThat(shell.dq("profile s.csv").out().lines())
                .contains("  1 to 99")
                .allMatch(line -> line.length() <= 60);
    }

    @Test
    void suggestedRulesPassOnLaterDataAndCatchDamage() throws IOException {
        String today =
                shell.dq("gen --count 500 --seed 1 --start-time 2026-01-01").out();
        shell.file("fruit.jsonl", today);
        assertThat(init("fruit.jsonl"))
                .contains("color: {values: [red, yellow]}", "format: \"yyyy-MM-dd_HH:mm:ss\"", "columns: [id]");
        shell.file(
                "fruit.jsonl",
                shell.dq("gen --count 900 --seed 2 --start-time 2027-05-05").out());
        assertThat(shell.dq("measure").exit()).isZero();
        shell.file("fruit.jsonl", shell.pipe(today, "transform --seed 1").out());
        assertThat(shell.dq("measure").out()).contains("FAIL  schema", "name");
    }

    @Test
    void awkwardNamesAndValuesStayText() throws IOException {
        List<String> values = List.of("NO", "${HOME}", "a: b #c", "\"\"\"q\"", "010", "${slice.start|yyyy}", "~");
        shell.file(
                "o d#d.csv", csv("a.b,${x},# c,<<,null", 140, i -> i + "," + values.get(i % 7) + ",,x,-" + i + ".5"));
        assertThat(init("'o d#d.csv'")).contains("values: [\"\\\"q\"", "$${HOME}");
    }

    @Test
    void findsTimeFormatsAndAKeyOfTwoColumns() throws IOException {
        shell.file(
                "s.csv",
                csv(
                        "shop,day,seen_at,batch",
                        60,
                        i -> "%s,%02d/03/2026,%s,run-20260301"
                                .formatted(i % 6, 1 + (i - 1) / 6, 1_770_000_000_000L + i / 2 % 5)));
        assertThat(init("s.csv"))
                .contains("day: {type: string}  # a date such as dd/MM/yyyy, but the month may come first")
                .contains("seen_at: {type: timestamp, format: epoch-millis}", "columns: [shop, day]")
                .doesNotContain("run-20260301");
    }

    @Test
    void faultsThatAreThereAlreadyAreNamedAndAllowed() throws IOException {
        shell.file("s.csv", csv("id,v,own", 100, i -> i + ",a" + i + ",1") + "1,2,3,4\n");
        shell.file("t.csv", csv("id;v", 102, i -> i + (i <= 8 ? ";b" : ";a") + i));
        assertThat(init("s.csv --target t.csv --set-target delimiter=;"))
                .contains("fail: [malformed > 1.3%]", "key: [id]", "ignore: [own]")
                .contains("# Found already: 8 bad (8%) and 2 extra (2%).", "fail: [bad > 10%, extra > 2.5%]");
    }

    @Test
    void refusesDataThatSuggestsNothing() throws IOException {
        shell.file("empty.csv", "id\n").file("a.csv", "a\n1\n").file("b.csv", "b\n1\n");
        assertThat(shell.dq("init empty.csv").err()).contains("has no rows to suggest rules from");
        assertThat(shell.dq("init a.csv --target b.csv").err()).contains("share no column");
        assertThat(shell.dq("profile a.csv --set delimeter=,").err()).contains("did you mean \"delimiter\"");
    }
}
