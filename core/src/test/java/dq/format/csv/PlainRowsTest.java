package dq.format.csv;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Past the first rows of a file, plain lines pass the parser by. The key {@code null-values} keeps them in it. */
class PlainRowsTest extends InWorkspace {
    private static final List<String> ODD = List.of(
            "a,,\"\"",
            "\"a,b\",\"c\"\"d\",é",
            "a,\"two\nlines\",c",
            "a,b",
            "a,b,c,d",
            "a,b,c,",
            "",
            ",,",
            " a , \"b\" ,c ",
            "a\"b,c,d",
            "\"a\"b,c,d",
            "id,name,note",
            "a,b\rc,d",
            "\"\",\"\",\"\"",
            "#a,b,c",
            "a,b,\"never closed");

    private List<String> read(String keys) {
        JsonNode result = work.run("""
            sources: {s: {from: a.csv%s}}
            measures: [{name: m, type: validity, require: 'id IS NULL AND id IS NOT NULL'}, {type: profiling}]
            """.formatted(keys));
        return Stream.of(
                        work.badRecords("m"),
                        work.badRecords("s.malformed"),
                        List.of(result.get("sources"), result.path("warnings"), result.at("/measures/1")))
                .flatMap(List::stream)
                .map(JsonNode::toString)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void everyRowReadsAsTheParserReadsIt(String lineEnd) {
        StringBuilder text = new StringBuilder("id,name,note" + lineEnd);
        IntStream.range(0, 6000).forEach(row -> text.append(row + ",Pear,\"ripe, " + row + "\"" + lineEnd));
        ODD.forEach(odd -> text.append(odd + lineEnd + ("1,Fig," + lineEnd).repeat(70)));
        work.file("a.csv", text.toString());
        assertThat(read("")).hasSizeGreaterThan(7000).isEqualTo(read(", null-values: [absent]"));
    }
}
