package dq.measure.accuracy;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dq.InWorkspace;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of six or more columns are first compared by a hash, which must hide no difference and invent none. */
class IdenticalRowsTest extends InWorkspace {
    private static final String ROW = "'a':'x','b':'yz','c':1.5,'d':{'e':[1,2]},'f':''";

    /** Compares ten rows that are the same on both sides, and then the given ones. */
    private String compare(String keys, String source, String... targets) {
        String same = IntStream.range(0, 10)
                .mapToObj(id -> "{'id':'s" + id + "'," + ROW + "}\n")
                .collect(joining());
        work.file("s.jsonl", (same + "{'id':'k'," + source + "}\n").replace('\'', '"'));
        work.file(
                "t.jsonl",
                (Stream.of(targets).map(row -> "{" + row + ",'id':'k'}\n").collect(joining()) + same)
                        .replace('\'', '"'));
        return metrics(
                work.compare("s.jsonl", "t.jsonl", "type: accuracy, key: [id]" + keys),
                "matched changed missing extra");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'a':'yz','b':'x','c':1.5,'d':{'e':[1,2]},'f':''",
                "'a':'xy','b':'z','c':1.5,'d':{'e':[1,2]},'f':''",
                "'a':'x','b':'yz','c':1.5,'d':{'e':[2,1]},'f':''",
                "'a':'x','b':'yz','c':1.5,'d':{'e':[1,2]},'f':null",
                "'a':'x','b':'yz','c':1.5,'d':{'e':[1,2]}",
                "'b':'x','c':'yz','d':1.5,'f':{'e':[1,2]}"
            })
    void aValueThatMovesOrVanishesIsAChange(String target) {
        assertThat(compare("", ROW, target)).isEqualTo("10 1 0 0");
    }

    @Test
    void anotherOrderOrSpellingIsNoChange() {
        assertThat(compare("", ROW, "'f':'','d':{'e':[1, 2]},'c':1.50,'b':'yz','a':'x'"))
                .isEqualTo("11 0 0 0");
    }

    @Test
    void anIdenticalCopyIsExtraAndAnAbsentRowIsMissing() {
        assertThat(compare("", ROW, ROW, ROW)).isEqualTo("11 0 0 1");
        assertThat(compare("", ROW, ROW, ROW.replace("yz", "q"))).isEqualTo("11 0 0 1");
        assertThat(compare("", ROW)).isEqualTo("10 0 1 0");
    }

    @Test
    void badRecordsAreWholeWhetherOrNotTheKeysAreUnique() {
        Supplier<List<String>> listed = () -> work.badRecords("m").stream()
                .map(record -> pick(record, "reason record.id record.b"))
                .toList();
        compare("", ROW, ROW.replace("yz", "q"));
        assertThat(listed.get()).containsExactly("changed k yz");
        compare("", ROW);
        assertThat(listed.get()).containsExactly("missing k yz");
        compare("", ROW, ROW, ROW);
        assertThat(listed.get()).containsExactly("extra k yz");
    }

    @Test
    void equalTextsDifferWhereAMapExpectsAnotherCode() {
        assertThat(compare(", map: {a: {x: w}}", ROW, ROW.replace("'x'", "'w'")))
                .isEqualTo("1 10 0 0");
    }

    @Test
    void aColumnThatOnlyTheLastRowHasIsComparedUnlessItIsIgnored() {
        assertThat(compare("", ROW + ",'g':1", ROW + ",'g':2")).isEqualTo("10 1 0 0");
        assertThat(compare(", ignore: [g]", ROW + ",'g':1", ROW + ",'g':2")).isEqualTo("11 0 0 0");
    }
}
