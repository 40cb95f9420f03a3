package dq.measure.profile;

import static dq.Workspace.metrics;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NestedFieldsTest extends InWorkspace {
    private static final String ORDERS = """
        {"id":1,"shop":"a","to":{"it's":"x"},"items":[{"sku":"A","qty":2},{"sku":"Z","qty":3},{"sku":"Y"}]}
        {"id":2,"shop":"a","to":null,"items":[{"sku":"A","qty":5},{"sku":"B","qty":1},{"sku":"B","qty":1}]}
        {"id":3,"shop":"b","items":[]}
        """;

    private JsonNode measure(String keys) {
        return work.file("s.jsonl", ORDERS).measure("s.jsonl", keys);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "columns: [items]", "columns: ['items[*].qty']"})
    void aProfileCountsElementsInEachGroup(String columns) {
        JsonNode found = measure("type: profiling, by: [shop], fail: 'columns.items[*].qty.sum > 11', " + columns);
        assertThat(Stream.of("", "/groups/0", "/groups/1")
                        .map(at ->
                                Workspace.pick(found.at(at + "/metrics/columns/items[*].qty"), "sum nulls distinct")))
                .containsExactly("12 1 4", "12 1 4", "null 0 0");
        assertThat(found.get("status").asText()).isEqualTo("fail");
    }

    @Test
    void containersHaveTheirOwnTypesAndAMapIsNotEntered() {
        assertThat(measure("type: profiling").at("/metrics/columns").properties().stream()
                        .map(column -> column.getKey() + " "
                                + column.getValue().get("type").asText()))
                .containsExactly(
                        "id int",
                        "shop string",
                        "to object",
                        "to.it's string",
                        "items array",
                        "items[*] object",
                        "items[*].qty int",
                        "items[*].sku string");
        work.file(
                "m.jsonl",
                IntStream.range(0, 101)
                        .mapToObj("{\"m\":{\"k%s\":1}}"::formatted)
                        .collect(joining("\n")));
        assertThat(work.measure("m.jsonl", "type: profiling").at("/metrics/columns"))
                .hasSize(1);
    }

    @Test
    void aColumnOfFewValuesListsTheRarest() {
        work.file("s.csv", "v\n" + "a\nb\nc\nd\ne\nf\n".repeat(3) + "A\n");
        assertThat(metrics(work.measure("s.csv", "type: profiling"), "columns.v.rare"))
                .isEqualTo("[{\"value\":\"f\",\"count\":3},{\"value\":\"A\",\"count\":1}]");
    }

    @Test
    void aRecordIsOneOrphanHoweverManyOfItsElementsAre() {
        work.file("s.jsonl", ORDERS).file("t.csv", "sku\nA\nB\n");
        JsonNode found = work.compare(
                "s.jsonl", "t.csv", "type: reference, key: ['items[*].sku'], rename: {'items[*].sku': sku}");
        assertThat(metrics(found, "total orphans nullKeys")).isEqualTo("3 1 1");
        assertThat(work.badRecords("m"))
                .singleElement()
                .satisfies(record ->
                        assertThat(Workspace.pick(record, "record.id")).isEqualTo("1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        ['items[*].sku'] | 3 1 4 2
        [id, 'items[*].sku'] | 3 1 5 1
        """)
    void elementsRepeatAcrossRecordsOrWithinOne(String columns, String expected) {
        assertThat(metrics(measure("type: duplication, columns: " + columns), "total bad distinct nonUnique"))
                .isEqualTo(expected);
        assertThat(work.badRecords("m"))
                .singleElement()
                .satisfies(record ->
                        assertThat(Workspace.pick(record, "record.id")).isEqualTo("2"));
    }
}
