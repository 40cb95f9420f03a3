package dq.measure;

import static dq.Workspace.metrics;
import static dq.Workspace.pick;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Workspace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

@PropertyDefaults(tries = 30)
class OracleTest {
    @Provide
    Arbitrary<DirtyTable> tables() {
        return DirtyTable.arbitrary();
    }

    private static Workspace holding(DirtyTable source, DirtyTable target) {
        return new Workspace().file("s.jsonl", source.json()).file("t.jsonl", target.json());
    }

    private static String texts(long... counts) {
        return LongStream.of(counts).mapToObj(Long::toString).collect(joining(" "));
    }

    private static List<Integer> badRows(Workspace work) {
        return work.badRecords("m").stream()
                .map(record -> record.at("/position/row").asInt() - 1)
                .toList();
    }

    @Property(seed = "1", tries = 80)
    void oneToOneAccuracy(@ForAll("tables") DirtyTable source, @ForAll("tables") DirtyTable target) {
        List<List<String>> left = source.forms("k", "v");
        List<List<String>> right = target.forms("k", "v");
        left.removeIf(right::remove);
        int matched = source.rows().size() - left.size();
        List<String> rightKeys = right.stream().map(row -> row.get(0)).collect(Collectors.toCollection(ArrayList::new));
        long changed = left.stream().filter(row -> rightKeys.remove(row.get(0))).count();
        try (Workspace work = holding(source, target)) {
            JsonNode found = work.compare("s.jsonl", "t.jsonl", "type: accuracy, key: [k], compare: [v], by: [g]");
            assertThat(metrics(found, "matched changed missing extra changedColumns.v"))
                    .isEqualTo(texts(matched, changed, left.size() - changed, rightKeys.size(), changed));
            assertThat(work.badRecords("m")).hasSize(left.size() + rightKeys.size());
            assertThat(found.get("groups").findValues("matched").stream()
                            .mapToLong(JsonNode::asLong)
                            .sum())
                    .isEqualTo(matched);
        }
    }

    @Property(seed = "2")
    void accuracyWithoutKey(@ForAll("tables") DirtyTable source, @ForAll("tables") DirtyTable target) {
        List<List<String>> left = source.forms("k", "g");
        List<List<String>> right = target.forms("k", "g");
        left.removeIf(right::remove);
        try (Workspace work = holding(source, target)) {
            assertThat(metrics(
                            work.compare("s.jsonl", "t.jsonl", "type: accuracy, ignore: [v]"), "changed missing extra"))
                    .isEqualTo(texts(0, left.size(), right.size()));
        }
    }

    @Property(seed = "3")
    void accuracyWithAnyMatch(@ForAll("tables") DirtyTable source, @ForAll("tables") DirtyTable target) {
        long matched = source.forms("k", "v").stream()
                .filter(target.forms("k", "v")::contains)
                .count();
        long keyed =
                source.forms("k").stream().filter(target.forms("k")::contains).count();
        try (Workspace work = holding(source, target)) {
            assertThat(metrics(
                            work.compare("s.jsonl", "t.jsonl", "type: accuracy, key: [k], compare: [v], match: any"),
                            "matched changed missing"))
                    .isEqualTo(texts(matched, keyed - matched, source.rows().size() - keyed));
        }
    }

    @Property(seed = "4")
    void reference(@ForAll("tables") DirtyTable source, @ForAll("tables") DirtyTable target) {
        List<Integer> orphans = source.indexes()
                .filter(row ->
                        source.text(row, "k") != null && !target.forms("v").contains(source.form(row, "k")))
                .boxed()
                .toList();
        try (Workspace work = holding(source, target)) {
            assertThat(metrics(
                            work.compare("s.jsonl", "t.jsonl", "type: reference, key: [k], rename: {k: v}"),
                            "orphans nullKeys"))
                    .isEqualTo(texts(
                            orphans.size(),
                            source.indexes()
                                    .filter(row -> source.text(row, "k") == null)
                                    .count()));
            assertThat(badRows(work)).isEqualTo(orphans);
        }
    }

    @Property(seed = "5")
    void completeness(@ForAll("tables") DirtyTable table) {
        BiPredicate<Integer, String> missingColumnMessage = (row, column) ->
                table.text(row, column) == null || table.text(row, column).isBlank();
        List<Integer> bad = table.indexes()
                .filter(row -> missingColumnMessage.test(row, "k") || missingColumnMessage.test(row, "v"))
                .boxed()
                .toList();
        try (Workspace work = holding(table, table)) {
            assertThat(metrics(
                            work.measure("s.jsonl", "type: completeness, columns: [k, v]"), "bad complete columns.v"))
                    .isEqualTo(texts(
                            bad.size(),
                            table.rows().size() - bad.size(),
                            table.indexes()
                                    .filter(row -> missingColumnMessage.test(row, "v"))
                                    .count()));
            assertThat(badRows(work)).isEqualTo(bad);
        }
    }

    @Property(seed = "6")
    void duplication(@ForAll("tables") DirtyTable table) {
        Map<List<String>, Integer> seen = new HashMap<>();
        List<Integer> keyed = table.indexes()
                .filter(row -> table.text(row, "k") != null || table.text(row, "g") != null)
                .boxed()
                .toList();
        List<Integer> repeats = keyed.stream()
                .filter(row -> seen.merge(table.form(row, "k", "g"), 1, Integer::sum) > 1)
                .toList();
        long unique = Collections.frequency(seen.values(), 1);
        try (Workspace work = holding(table, table)) {
            assertThat(metrics(
                            work.measure("s.jsonl", "type: duplication, columns: [k, g]"),
                            "distinct unique nonUnique duplicate nullKeys"))
                    .isEqualTo(texts(
                            seen.size(),
                            unique,
                            seen.size() - unique,
                            repeats.size(),
                            table.rows().size() - keyed.size()));
            assertThat(badRows(work)).isEqualTo(repeats);
        }
    }

    @Property(seed = "7")
    void schema(@ForAll("tables") DirtyTable table) {
        List<Integer> bad = table.indexes()
                .filter(row -> {
                    String text = table.text(row, "v");
                    boolean fits = text == null
                            || (text.matches("-?[0-9]+") && Long.parseLong(text) >= 0 && Long.parseLong(text) <= 10);
                    return !fits
                            || table.text(row, "k") == null
                            || !Set.of("1", "a").contains(table.form(row, "k").get(0));
                })
                .boxed()
                .toList();
        try (Workspace work = holding(table, table)) {
            JsonNode found = work.measure(
                    "s.jsonl",
                    "type: schema, columns: {v: {type: int, min: 0, max: 10}, k: {required: true, values: [1, a]}}");
            assertThat(metrics(found, "bad")).isEqualTo(texts(bad.size()));
            assertThat(badRows(work)).isEqualTo(bad);
        }
    }

    @Property(seed = "8")
    void profiling(@ForAll("tables") DirtyTable table) {
        List<String> texts = table.indexes()
                .mapToObj(row -> table.text(row, "v"))
                .filter(Objects::nonNull)
                .toList();
        List<BigDecimal> numbers = texts.stream()
                .filter(text -> text.matches("-?[0-9.]+"))
                .map(BigDecimal::new)
                .sorted()
                .toList();
        long distinct = table.forms("v").stream()
                .filter(form -> form.get(0) != null)
                .distinct()
                .count();
        try (Workspace work = holding(table, table)) {
            // Duplication comes first, since profiling builds on what it finds.
            JsonNode found = work.run(
                            "{sources: {s: s.jsonl}, measures: [{type: duplication, columns: [v]}, {type: profiling, columns: [v]}]}")
                    .at("/measures/1/metrics/columns/v");
            assertThat(pick(found, "nulls distinct numbers"))
                    .isEqualTo(texts(table.rows().size() - texts.size(), distinct, numbers.size()));
            assertThat(found.get("top")).hasSize((int) Math.min(5, distinct));
            assertThat(found.get("maxLength").asInt(-1))
                    .isEqualTo(texts.stream().mapToInt(String::length).max().orElse(-1));
            assertThat(found.get("stddev").isNull()).isEqualTo(numbers.size() < 2);
            if (numbers.size() > 1) {
                assertStatistics(found, numbers);
            }
        }
    }

    private static void assertStatistics(JsonNode found, List<BigDecimal> sorted) {
        int n = sorted.size();
        BigDecimal sum = sorted.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal mean = sum.divide(BigDecimal.valueOf(n), MathContext.DECIMAL128);
        double variance = sorted.stream()
                        .mapToDouble(number -> number.subtract(mean).pow(2).doubleValue())
                        .sum()
                / (n - 1);
        double median = sorted.get((n - 1) / 2).add(sorted.get(n / 2)).doubleValue() / 2;
        assertThat(found.get("sum").decimalValue()).isEqualByComparingTo(sum);
        assertThat(found.get("min").decimalValue()).isEqualByComparingTo(sorted.get(0));
        assertThat(found.get("max").decimalValue()).isEqualByComparingTo(sorted.get(n - 1));
        assertThat(found.get("variance").asDouble()).isCloseTo(variance, within(1e-9 * variance));
        assertThat(found.get("p50").asDouble()).isCloseTo(median, within(1e-9 * Math.abs(median)));
    }

    @Property(seed = "9", tries = 20)
    void freshness(
            @ForAll @Size(min = 1, max = 6) List<@IntRange(max = 200_000) Integer> ages,
            @ForAll @IntRange(min = -11, max = 11) int offset) {
        String times = ages.stream()
                .map(age -> DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                        Workspace.NOW.minusSeconds(age).atOffset(ZoneOffset.ofHours(offset))))
                .collect(joining("\n", "at\nsoon\n", "\n"));
        try (Workspace work = new Workspace().file("s.csv", times)) {
            long age = Collections.min(ages) * 1000L;
            assertThat(pick(
                            work.measure("s.csv", "type: freshness, column: at, within: 1m"),
                            "metrics.age metrics.unreadable status"))
                    .isEqualTo(age + " 1 " + (age > 60_000 ? "fail" : "pass"));
        }
    }
}
