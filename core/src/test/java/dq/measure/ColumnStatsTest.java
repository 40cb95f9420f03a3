package dq.measure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Workspace;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The shortcuts that a column's content allows must change no answer. */
class ColumnStatsTest {
    private static final String RULES = """
            sources: {s: %s}
            measures:
              - {type: profiling, columns: [v], by: [g]}
              - {type: duplication, columns: [v], by: [g]}
              - {type: schema, columns: {v: int}, by: [g]}
              - {type: completeness, columns: [v], by: [g]}
              - {name: flags, type: schema, columns: {v: boolean}, by: [g]}
            """;

    private static final String SPOILERS = """
            {"g":2,"v":"-0"}
            {"g":2,"v":""}
            """;

    @Provide
    Arbitrary<List<String>> columns() {
        return Arbitraries.oneOf(
                Arbitraries.of("0", "7", "10", "2147483648", "999999999999999999")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(5),
                Arbitraries.of("true", "a.0", "é", ":", "NaN", "€5", "\u2003")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(5),
                Arbitraries.of("0", "-0", "00", "1", "1.0", "-1", "x", "", "2026-01-10", "9999999999999999999")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(3));
    }

    @Property(seed = "4", tries = 25)
    void aGroupMeasuresTheSameBesideAValueThatAllowsNoShortcut(@ForAll("columns") List<String> values) {
        String rows = values.stream()
                .map(value -> "{\"g\":1,\"v\":\"" + value + "\"}\n")
                .collect(joining());
        try (Workspace work = new Workspace().file("a.jsonl", rows).file("b.jsonl", rows + SPOILERS)) {
            assertThat(firstGroups(work.run(RULES.formatted("a.jsonl"))))
                    .hasSize(5)
                    .isEqualTo(firstGroups(work.run(RULES.formatted("b.jsonl"))));
        }
    }

    private static List<String> firstGroups(JsonNode result) {
        return result.get("measures")
                .valueStream()
                .map(measure -> measure.get("groups").get(0).toString())
                .toList();
    }
}
