package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;

/** What every connector must do, whatever it reads. Each connector's tests run this on a table of their own. */
public final class ConnectorContract {
    private static final String TABLE = "contract_rows";

    private ConnectorContract() {}

    /** Has the place store two rows with the columns id, word and big, and checks what dq makes of them. */
    public static void assertHolds(Shell shell, TypeMatrix.Place place) throws Exception {
        String source = place.writer()
                .write(
                        TABLE,
                        List.of(
                                new TypeMatrix.Column("word", "string", TypeMatrix.Shape.ALONE, "Äpfel", "pear"),
                                new TypeMatrix.Column(
                                        "big", "bigint", TypeMatrix.Shape.ALONE, "9007199254740993", "7")),
                        true);
        String filtered = (source.startsWith("{") ? source.substring(0, source.length() - 1) : "{from: " + source)
                + ", where: id = 2, types: {big: int}, prepare: 'SELECT big + 1 AS n FROM this'}";
        shell.file("copy.csv", "id,word,big\n1,Äpfel,9007199254740993\n2,pear,7\n")
                .file("dq.yaml", """
                sources: {s: %s, filtered: %s, copy: copy.csv}
                measures:
                  - {type: accuracy, source: s, target: copy, key: [id], compare: [word, big]}
                  - {type: schema, source: s, columns: {WORD: {values: [pear]}}}
                  - {type: sql, source: filtered, query: SELECT n FROM filtered}
                """.formatted(source, filtered));
        Shell.Ran ran = shell.dq("measure --format json --bad-records found");
        assertThat(
                        ran.each(
                                "sources.s.rows sources.s.malformed measures.0.status m.matched measures.1.metrics.bad measures.2.metrics.n"))
                .as("%s: %s", place.name(), ran.err())
                .containsExactly("2 0 pass 2 1 8");
        String bad = shell.read("found/schema.jsonl");
        assertThat(Shell.pick(bad, "record.id record.word record.big"))
                .as("a bad record is whole")
                .isEqualTo("1 Äpfel 9007199254740993");
        assertThat(Shell.pick(bad, "position"))
                .as("its position names the table")
                .contains(TABLE);

        Shell.Ran misspelled = check(shell, source, "wrod");
        assertThat(misspelled.exit()).as(misspelled.out()).isEqualTo(2);
        assertThat(misspelled.err() + misspelled.out()).contains("did you mean \"word\"?");
        Shell.Ran absent = check(shell, source.replace(TABLE, "no_such_rows"), "word");
        assertThat(absent.exit()).as(absent.err()).isEqualTo(3);
        assertThat(absent.err() + absent.out()).contains("no_such_rows").doesNotContain("has a bug");
    }

    private static Shell.Ran check(Shell shell, String source, String column) throws IOException {
        return shell.file(
                        "dq.yaml",
                        "{sources: {s: %s}, measures: [{type: duplication, columns: [%s]}]}".formatted(source, column))
                .dq("measure");
    }
}
