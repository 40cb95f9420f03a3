package dq.measure.drift;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BaselineTest extends InWorkspace {
    private static final List<String> COLUMNS = List.of("id", "shop", "price", "email", "placed", "note");

    private void write(String file, int day, String column, BiFunction<String, Random, String> spoil) {
        Random random = new Random(day);
        work.file(
                file,
                IntStream.range(0, 2000)
                        .mapToObj(i -> {
                            List<String> row = new ArrayList<>(List.of(
                                    String.valueOf(day * 2000 + i),
                                    List.of("a", "a", "b", "c").get(random.nextInt(4)),
                                    BigDecimal.valueOf(random.nextInt(500, 5000), 2)
                                            .toString(),
                                    "u" + random.nextInt(999) + "@example.com",
                                    "2026-01-0%sT%02d:00:00Z".formatted(day, random.nextInt(24)),
                                    random.nextInt(50) == 0 ? "" : "n" + random.nextInt(500)));
                            if (!column.isEmpty()) {
                                row.set(COLUMNS.indexOf(column), spoil.apply(row.get(COLUMNS.indexOf(column)), random));
                            }
                            return String.join(",", row);
                        })
                        .collect(joining("\n", String.join(",", COLUMNS) + "\n", "\n")));
    }

    private JsonNode drift(String format, String keys) {
        return work.run("{sources: {old: old.%1$s, new: new.%1$s}, measures: [{type: drift, baseline: old, %2$s}]}"
                        .formatted(format, keys))
                .at("/measures/0");
    }

    private JsonNode spoilt(String column, BiFunction<String, Random, String> spoil, String keys) {
        write("old.csv", 1, "", spoil);
        write("new.csv", 2, column, spoil);
        return drift("csv", keys);
    }

    private static List<String> findings(JsonNode measure) {
        return measure.at("/metrics/findings")
                .valueStream()
                .map(finding -> Workspace.pick(finding, "kind column detail"))
                .toList();
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault(
                        "price",
                        1,
                        value -> value.replace(".", "").replaceFirst("^0+", ""),
                        "distribution price median 2,\\d+, in the baseline 2[\\d.]+ \\(100 times as large\\)"),
                fault("price", 0.2, value -> "0", "distribution price [\\d.]+% are 0, in the baseline none"),
                fault("price", 0.02, value -> "-9999", "distribution price [\\d.]+% are (negative|a placeholder).*"),
                fault(
                        "placed",
                        0.1,
                        value -> "1970-01-01T00:00:00Z",
                        "distribution placed [\\d.]+% are a placeholder .*"),
                fault("placed", 1, value -> "02/01/2026 10:00", "format placed .*"),
                fault("price", 0.1, value -> "n/a", "format price [\\d.]+% are numbers, in the baseline all"),
                fault("price", 1, value -> "$" + value, "schema price is of type text, in the baseline number"),
                fault("note", 0.3, value -> "", "nulls note 3[\\d.]+% are null, in the baseline [\\d.]+%"),
                fault("shop", 0.03, value -> "unknown", "category shop \"unknown\" is new .*"),
                fault("shop", 1, value -> value.replace('c', 'b'), "category shop \"c\" is gone .*"),
                fault("shop", 0.5, value -> "a", "distribution shop 7[\\d.]+% are \"a\", .*"),
                fault(
                        "email",
                        0.1,
                        value -> value.replace("@", ""),
                        "format email [\\d.]+% have an @, in the baseline all"),
                fault(
                        "email",
                        1,
                        value -> "x".repeat(9) + value,
                        "format email median 25 characters, in the baseline 16"),
                fault("id", 0.02, value -> "4000", "duplicates id \\d+ values repeat another .*"));
    }

    private static Arguments fault(String column, double share, UnaryOperator<String> change, String finding) {
        BiFunction<String, Random, String> spoil =
                (value, random) -> random.nextDouble() < share ? change.apply(value) : value;
        return Arguments.of(column, spoil, finding);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void eachFaultGivesOneFinding(String column, BiFunction<String, Random, String> spoil, String finding) {
        JsonNode measure = spoilt(column, spoil, "");
        assertThat(findings(measure)).singleElement().asString().matches(finding);
        assertThat(Workspace.pick(measure, "status metrics.columns." + column)).isEqualTo("warn 1");
    }

    @Test
    void idsAndTimesThatAdvanceAreNoDrift() {
        assertThat(Workspace.pick(spoilt("", (value, random) -> value, ""), "status metrics.drifted"))
                .isEqualTo("pass 0");
    }

    @Test
    void thresholdsColumnsAndSensitivityChooseWhatCounts() {
        BiFunction<String, Random, String> blank = (value, random) -> random.nextInt(25) == 0 ? "" : value;
        assertThat(Stream.of(
                                "fail: nulls > 0",
                                "fail: columns.note > 0",
                                "fail: schema > 0",
                                "ignore: [note]",
                                "columns: [price]",
                                "sensitivity: low")
                        .map(keys -> spoilt("note", blank, keys).get("status").asText()))
                .containsExactly("fail", "fail", "warn", "pass", "pass", "pass");
    }

    @Test
    void findsEmptiedArraysAndCentsAmongZerosButNotANewYear() {
        IntFunction<String> file = unit -> IntStream.range(0, 2000)
                .mapToObj(i -> "{\"cost\":%s,\"items\":%s,\"at\":\"%s 08:06\",\"day\":%s}"
                        .formatted(
                                i % 25 == 0 ? unit * (100 + i) : 0,
                                unit > 1 && i % 2 == 0 ? "[]" : "[true,true]",
                                unit > 1 ? "01/01/2027" : "12/31/2026",
                                unit > 1 ? 20270101 : 20261231))
                .collect(joining("\n"));
        work.file("old.jsonl", file.apply(1)).file("new.jsonl", file.apply(100));
        assertThat(findings(drift("jsonl", "")))
                .satisfiesExactly(
                        cost -> assertThat(cost)
                                .startsWith("distribution cost median without zeros")
                                .endsWith("(100 times as large)"),
                        items -> assertThat(items)
                                .startsWith("distribution items")
                                .contains(" elements"));
    }

    @Test
    void aRenameIsAComingAndAGoing() throws IOException {
        spoilt("", (value, random) -> value, "");
        work.file("new.csv", work.read("new.csv").replaceFirst("email", "mail"));
        assertThat(findings(drift("csv", ""))).containsExactly("schema mail is a new column", "schema email is gone");
    }

    private void writeNested(String file, String rare, int unit) {
        work.file(
                file,
                IntStream.range(0, 1200)
                        .mapToObj(i ->
                                "{\"shop\":\"%s\",\"to\":{\"zip\":\"z%s\"},\"byUser\":{\"%s%s\":1},\"items\":[{\"qty\":%s}]%s}"
                                        .formatted(
                                                i % 40 == 0 ? "small" : "big",
                                                i % 7,
                                                rare,
                                                i,
                                                (1 + i % 9) * (i % 40 == 0 ? unit : 1),
                                                i == 5 ? ",\"" + rare + "\":1" : ""))
                        .collect(joining("\n")));
    }

    @Test
    void findsDriftInOneGroupsArraysButNotInRareFieldsOrMaps() {
        writeNested("old.jsonl", "a", 1);
        writeNested("new.jsonl", "b", 100);
        JsonNode measure = drift("jsonl", "by: [shop]");
        assertThat(measure.get("groups")
                        .valueStream()
                        .map(group -> Workspace.pick(group, "by.shop metrics.drifted metrics.findings.0.column")))
                .containsExactly("big 0 (absent)", "small 1 items[*].qty");
    }
}
