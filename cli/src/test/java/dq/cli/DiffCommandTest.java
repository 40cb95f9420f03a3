package dq.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.cli.terminal.Terminal;
import java.io.IOException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DiffCommandTest extends InShell {
    private static String csv(String header, int rows, IntFunction<String> row) {
        return IntStream.rangeClosed(1, rows)
                .mapToObj(row)
                .filter(line -> !line.isEmpty())
                .collect(joining("\n", header + "\n", "\n"));
    }

    private void writeOrders() throws IOException {
        shell.file(
                        "a.csv",
                        csv(
                                "price,order_no,app,old",
                                300,
                                i -> "%s.26,%s,%s,x".formatted(i % 7, i, i % 3 == 0 ? "ios" : "web")))
                .file(
                        "b.csv",
                        csv(
                                "order_no,app,price",
                                300,
                                i -> i == 7
                                        ? ""
                                        : "%s,%s,%s"
                                                .formatted(
                                                        i,
                                                        i % 3 == 0 ? "ios" : "web",
                                                        i % 7 + (i % 3 == 0 ? ".3" : ".26"))));
    }

    @Test
    void showsTheKeyTheColumnsAndEachCause() throws IOException {
        writeOrders();
        Shell.Ran ran = shell.dq("diff a.csv b.csv");
        assertThat(ran.exit()).isEqualTo(1);
        assertThat(ran.err()).contains("only the source has old");
        assertThat(ran.out()).startsWith("""
        source  a.csv  300 rows
        target  b.csv  299 rows
        key     order_no  (found; --key names another)
        skipped old  (only in the source)

        FAIL  66.3% matched  100 changed · 1 missing · 0 extra

          price     100 are rounded to 1 place, where app = "ios" (all there, none elsewhere)
                        order_no=3  "3.26" → "3.3"
                        accept with  tolerance: {price: 0.05}
          missing     1 row
                        order_no=7  (row 7)
        """);
    }

    @Test
    void theRulesRepeatTheComparison() throws IOException {
        writeOrders();
        String paths = "m.matched m.changed m.missing measures.0.causes";
        shell.file("dq.yaml", shell.dq("diff a.csv b.csv --rules").out());
        assertThat(shell.dq("measure --format json").each(paths))
                .isEqualTo(shell.dq("diff a.csv b.csv --format json").each(paths));
    }

    @Test
    void aColumnThatOneSideLacksIsAWarningUnlessIgnored() throws IOException {
        shell.file("a.csv", "id,v,old\n1,a,x\n").file("b.jsonl", "{\"id\":1,\"v\":\"a\",\"new\":2}");
        Shell.Ran ran = shell.dq("diff a.csv b.jsonl --format json");
        assertThat(ran.exit()).isZero();
        assertThat(ran.each("status m.sourceOnlyColumns m.targetOnlyColumns"))
                .containsExactly("warn [\"old\"] [\"new\"]");
        assertThat(shell.dq("diff a.csv b.jsonl --ignore old,new --format json").each("status"))
                .containsExactly("pass");
    }

    @Test
    void findsAKeyThatSurvivedOrHasTwoColumnsOrNone() throws IOException {
        String paths = "m.key m.changed m.missing";
        shell.file("a.csv", csv("stamp,sku", 50, i -> i + ",s" + i))
                .file("b.csv", csv("stamp,sku", 50, i -> (i + 100) + ",s" + i));
        assertThat(shell.dq("diff a.csv b.csv --format json").each(paths)).containsExactly("[\"sku\"] 50 0");
        shell.file("a.csv", csv("shop,day,n", 50, i -> i % 5 + "," + i / 5 + ",1"))
                .file("b.csv", csv("shop,day,n", 50, i -> i % 5 + "," + i / 5 + "," + Math.max(1, i - 48)));
        assertThat(shell.dq("diff a.csv b.csv --format json").each(paths)).containsExactly("[\"shop\",\"day\"] 1 0");
        shell.file("a.csv", "v\na\na\nb\n").file("b.csv", "v\na\nb\n");
        assertThat(shell.dq("diff a.csv b.csv --format json").each(paths)).containsExactly("[] 0 1");
    }

    @Test
    void aKeyWithAFewRepeatsIsCompletedAndAWideTableHasOne() throws IOException {
        IntFunction<String> line = i -> Math.min(i, 199) + "," + (i / 200 + 1);
        shell.file("a.csv", csv("order_id,line,state", 200, i -> line.apply(i) + ",A"))
                .file("b.csv", csv("order_id,line,state", 200, i -> line.apply(201 - i) + ",on"));
        assertThat(shell.dq("diff a.csv b.csv --format json").each("m.key m.changedColumns"))
                .containsExactly("[\"order_id\",\"line\"] {\"state\":200}");
        shell.file(
                "w.csv",
                csv(
                        IntStream.range(0, 400).mapToObj(i -> "c" + i + ",").collect(joining()) + "id",
                        20,
                        i -> "x,".repeat(400) + i));
        assertThat(shell.dq("diff w.csv w.csv --format json").each("m.key status"))
                .containsExactly("[\"id\"] pass");
    }

    @Test
    void warnsIfTheWrongThingsMayHaveBeenCompared() throws IOException {
        shell.file("a.csv", csv("id,v", 20, i -> "0" + i + ",v" + i * i))
                .file("bare.csv", csv("id,v", 20, i -> i + ",v" + i * i))
                .file("renamed.csv", csv("id,w", 20, i -> "0" + i + ",x"))
                .file("moved.csv", csv("id,v", 20, i -> "0" + i + ",v" + (i + 1) * (i + 1)));
        assertThat(shell.dq("diff a.csv bare.csv --key id").err()).contains("no key is in both");
        assertThat(shell.dq("diff a.csv renamed.csv").err()).contains("only the key was compared");
        assertThat(shell.dq("diff a.csv moved.csv").err()).contains("renumbered");
    }

    @Test
    void whatCannotBeComparedDoesNotPass() throws IOException {
        shell.file("a.csv", "id\n1\n")
                .file("other.csv", "no\n1\n")
                .file("empty.csv", "id\n")
                .file("torn.jsonl", "{\"id\":1}\n{\"id\n");
        assertThat(Stream.of(
                                "a.csv other.csv",
                                "a.csv a.csv --key di",
                                "a.csv absent.csv",
                                "a.csv empty.csv",
                                "empty.csv empty.csv",
                                "a.csv torn.jsonl")
                        .map(arguments -> shell.dq("diff " + arguments).exit()))
                .containsExactly(2, 2, 3, 1, 1, 1);
        assertThat(shell.dq("diff a.csv torn.jsonl").out()).contains("malformed");
    }

    @Test
    void valuesStayTextOnATerminalAndInThePage() throws IOException {
        shell.file("a.csv", csv("id,<b>,v", 90, i -> i + "," + (i % 2 == 0 ? "<script>'\033[2J" : "x") + ",a"))
                .file("b.csv", csv("id,<b>,v", 90, i -> i + "," + (i % 2 == 0 ? "<script>'\033[2J," : "x,a")));
        shell.screen = new Terminal.Screen(true, false, 100);
        assertThat(shell.dq("diff a.csv b.csv --report r.html").out())
                .contains("where <b> = ")
                .doesNotContain("\033[2J");
        assertThat(shell.read("r.html")).doesNotContain("<script", "\033");
        assertThat(Html.text(shell.read("r.html")))
                .containsSubsequence("Causes", "45 are now null", "where <b> = \"<script>'");
    }
}
