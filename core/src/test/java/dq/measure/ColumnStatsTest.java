package dq.measure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Workspace;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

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
            - {name: prices, type: schema, columns: {v: {type: 'decimal(4,1)', min: 0, max: 12.5}}, by: [g]}
            - {name: times, type: schema, columns: {v: {type: timestamp, min: '2024-02-29T00:00:00.5Z'}}, by: [g]}
            - {type: freshness, column: v, within: 1d, by: [g]}
            """;

    private static final String SPOILERS = """
            {"g":2,"v":"-0"}
            {"g":2,"v":""}
            {"g":2,"v":"{}"}
            {"g":2,"v":"2026-01-01T00:00:00.123456789Z"}
            """;

    @Provide
    Arbitrary<List<String>> columns() {
        return Arbitraries.oneOf(
                Arbitraries.of("0", "7", "10", "2147483648", "999999999999999999")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(5),
                Arbitraries.of(
                                "-0.0",
                                "-0",
                                "1.25",
                                "1.250",
                                "12.50",
                                "-7",
                                "0.0000000001",
                                "99999999.9999999999",
                                "123456789012345678")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(4),
                Arbitraries.of(
                                "2024-02-29T00:00:00Z",
                                "2024-02-29 00:00:00.500",
                                "2024-02-29T00:00:00.5Z",
                                "2026-02-28T23:59:59.999999Z",
                                "0001-01-01T00:00:00",
                                "9999-12-31T23:59:59Z",
                                "2025-02-29T00:00:00Z",
                                "2026-01-01T24:00:00Z")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(3),
                Arbitraries.of("true", "a.0", "é", ":", "NaN", "€5", "\u2003")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(5),
                Arbitraries.of("0", "-0", "00", "1", "1.0", "-1", "x", "", "2026-01-10", "9999999999999999999")
                        .list()
                        .ofMinSize(1)
                        .ofMaxSize(3));
    }

    @Property(seed = "4", tries = 40)
    void aGroupMeasuresTheSameBesideAValueThatAllowsNoShortcut(@ForAll("columns") List<String> values) {
        String rows = values.stream()
                .map(value -> "{\"g\":1,\"v\":\"" + value + "\"}\n")
                .collect(joining("", "", "{\"g\":1,\"v\":null}\n"));
        try (Workspace work = new Workspace().file("a.jsonl", rows).file("b.jsonl", rows + SPOILERS)) {
            assertThat(firstGroups(work.run(RULES.formatted("a.jsonl"))))
                    .hasSize(8)
                    .isEqualTo(firstGroups(work.run(RULES.formatted("b.jsonl"))));
        }
    }

    /** Each value is compared with itself and with the next one, in a target whose content allows no shortcut. */
    @Property(seed = "5", tries = 40)
    void aDeclaredTypeComparesTheSameBesideAValueThatAllowsNoShortcut(
            @ForAll("columns") List<String> values, @ForAll("types") String type) {
        List<String> cells = Stream.concat(Stream.of("null"), values.stream().map(value -> '"' + value + '"'))
                .toList();
        IntFunction<String> shifted = by -> IntStream.range(0, cells.size())
                .mapToObj(id -> "{\"id\":%s,\"g\":1,\"v\":%s}\n".formatted(id, cells.get((id + by) % cells.size())))
                .collect(joining());
        String rules = """
            sources: {s: {from: %s, types: {v: '%s'}}, same: b.jsonl, next: c.jsonl}
            measures:
            - {type: accuracy, source: s, target: same, key: [g, id], by: [g]}
            - {name: next, type: accuracy, source: s, target: next, key: [g, id], by: [g]}
            - {type: duplication, source: s, columns: [v], by: [g]}
            - {type: profiling, source: s, columns: [v], by: [g]}
            - {type: completeness, source: s, columns: [v], by: [g]}
            """;
        try (Workspace work = new Workspace()
                .file("a.jsonl", shifted.apply(0))
                .file("b.jsonl", shifted.apply(0) + SPOILERS)
                .file("c.jsonl", shifted.apply(1) + SPOILERS)) {
            assertThat(firstGroups(work.run(rules.formatted("a.jsonl", type))))
                    .hasSize(5)
                    .isEqualTo(firstGroups(work.run(rules.formatted("b.jsonl", type))));
        }
    }

    @Test
    void aNullIsNotZeroInAColumnWhoseValuesAllFitItsDecimalType() {
        try (Workspace work =
                new Workspace().file("s.csv", "id,v\n1,\n2,1.50\n3,0\n").file("t.csv", "id,v\n1,0.00\n2,1.5\n3,\n")) {
            JsonNode measure =
                    work.compare("{from: s.csv, types: {v: 'decimal(10,2)'}}", "t.csv", "type: accuracy, key: [id]");
            assertThat(measure.at("/metrics/changed").asInt()).isEqualTo(2);
        }
    }

    @Provide
    Arbitrary<String> types() {
        return Arbitraries.of(
                "int",
                "bigint",
                "double",
                "decimal(28,10)",
                "decimal(4,2)",
                "boolean",
                "timestamp",
                "date",
                "string",
                "json");
    }

    private static List<String> firstGroups(JsonNode result) {
        return result.get("measures")
                .valueStream()
                .map(measure -> measure.get("groups").get(0).toString())
                .toList();
    }
}
