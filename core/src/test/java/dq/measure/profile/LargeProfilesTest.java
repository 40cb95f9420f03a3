package dq.measure.profile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many columns and many groups are profiled by other queries than a few are, with the same answers. */
class LargeProfilesTest extends InWorkspace {
    private static final List<IntFunction<String>> VALUES = List.of(
            row -> Integer.toString(row * row % 17),
            row -> row % 4 == 0 ? "null" : row + ".250",
            row -> "\"Pear" + row % 13 + "\"",
            row -> row % 3 == 0 ? "\" \"" : "-" + row + "e2",
            row -> "\"2026-01-" + (10 + row % 9) + "T00:00:00Z\"",
            row -> "null",
            row -> Long.toString(100_000_000_000_000_000L + row),
            row -> Long.toString(1_700_000_000_000_000_000L + row),
            row -> "[" + row % 5 + ",1]",
            row -> "{\"zip\":" + row % 2 + "}");

    @ParameterizedTest
    @ValueSource(strings = {"", ", by: [g]"})
    void aColumnOfAWideTableIsProfiledAsInANarrowOne(String by) {
        int width = StackedColumns.FEW + VALUES.size();
        work.file(
                "a.jsonl",
                IntStream.range(0, 30)
                        .mapToObj(row -> IntStream.range(0, width)
                                .mapToObj(column -> "\"c" + column + "\":"
                                        + VALUES.get(column % VALUES.size()).apply(row + column / VALUES.size()))
                                .collect(joining(",", "{\"g\":" + row % 2 + ",", "}\n")))
                        .collect(joining()));
        List<String> few = IntStream.range(VALUES.size(), 2 * VALUES.size())
                .mapToObj(column -> "c" + column)
                .toList();
        JsonNode wide = work.measure("a.jsonl", "type: profiling" + by);
        JsonNode narrow = work.measure("a.jsonl", "type: profiling, columns: " + few + by);
        assertThat(few)
                .allSatisfy(column -> assertThat(wide.findValues(column))
                        .hasSize(by.isEmpty() ? 1 : 3)
                        .isEqualTo(narrow.findValues(column)));
    }

    @Test
    void aWideTablesWarningsComeInTheOrderOfItsColumns() {
        work.file(
                "a.jsonl",
                IntStream.rangeClosed(0, StackedColumns.FEW)
                        .mapToObj(column -> "\"c" + column + "\":" + (column < 3 ? "\"$" + column + "\"" : "1"))
                        .collect(joining(",", "{", "}\n")));
        JsonNode result = work.run("{sources: {s: {from: a.jsonl, types: {c1: int}}}, measures: [{type: profiling}]}");
        assertThat(result.get("warnings").toString()).containsSubsequence("$0", "$1", "$2");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 50, 51, 200})
    void aColumnThatIsKnownToBeUniqueIsProfiledAsAnyOther(int rows) {
        // Only the rising column is known to be unique.
        work.file(
                "a.csv",
                IntStream.range(0, rows)
                        .mapToObj(row -> "k" + row + ",k" + (rows - 1 - row) + "\n")
                        .collect(joining("", "rising,falling\n", "")));
        JsonNode columns = work.measure("a.csv", "type: profiling").at("/metrics/columns");
        assertThat(columns.at("/rising/distinct").asInt()).isEqualTo(rows);
        assertThat(columns.get("rising")).isEqualTo(columns.get("falling"));
    }

    @Test
    void theCommonestOfShuffledIdsAreTheFirstAsText() {
        work.file(
                "a.csv",
                IntStream.range(0, 200)
                        .mapToObj(row -> (row * 37 % 200 + 1) + "\n")
                        .collect(joining("", "id\n", "")));
        JsonNode top = work.measure("a.csv", "type: profiling").at("/metrics/columns/id/top");
        assertThat(top.findValuesAsText("value")).containsExactly("1", "10", "100", "101", "102");
        assertThat(top.findValuesAsText("count")).containsOnly("1");
    }

    @Test
    void aGroupOfLongIntegersKeepsItsSpreadBesideOneOfFractions() {
        work.file(
                "a.csv",
                "g,v\na,1700000000000000001\na,1700000000000000002\na,1700000000000000003\nb,0.5\nb,1.5\nb,2.5\nc,1e300\nd,x\n");
        JsonNode groups =
                work.measure("a.csv", "type: profiling, columns: [v], by: [g]").get("groups");
        assertThat(groups.findValues("stddev")).extracting(JsonNode::asDouble).startsWith(1.0, 1.0);
        assertThat(groups.findValues("p50").get(0).asText()).isEqualTo("1700000000000000002");
    }

    @Test
    void aGroupAmongThousandsIsProfiledAsAmongFew() {
        String first = IntStream.range(0, 60)
                .mapToObj(row -> "0," + row * row % 29 + "\n")
                .collect(joining("", "g,v\n", ""));
        work.file("few.csv", first)
                .file(
                        "many.csv",
                        first
                                + IntStream.rangeClosed(1, 5001)
                                        .mapToObj(group -> group + ",1\n")
                                        .collect(joining()));
        String keys = "type: profiling, columns: [v], by: [g]";
        assertThat(work.measure("many.csv", keys).at("/groups/0"))
                .isNotEmpty()
                .isEqualTo(work.measure("few.csv", keys).at("/groups/0"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5001})
    void aColumnIsBooleanOnlyIfItsRarestValueIsToo(int groups) {
        work.file(
                "a.csv",
                IntStream.range(0, groups)
                        .mapToObj(group ->
                                "%1$s,true,true\n%1$s,true,true\n%1$s,False,FALSE\n%1$s,,yes\n".formatted(group))
                        .collect(joining("", "g,flag,word\n", "")));
        JsonNode found = work.measure("a.csv", "type: profiling, columns: [flag, word], by: [g]");
        assertThat(found.findValues("flag"))
                .hasSize(groups + 1)
                .allMatch(flag -> flag.get("type").asText().equals("boolean"));
        assertThat(found.findValues("word"))
                .hasSize(groups + 1)
                .allMatch(word -> word.get("type").asText().equals("string"));
    }
}
