package dq.measure.cause;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants faults in known rows, and checks where they are said to be. */
class SegmentsTest extends InWorkspace {
    private static final int ROWS = 6000;
    private static final String TERMS = "rows where";

    private record Order(int id, String region, String app, LocalDateTime placed, double chance) {
        String line(String value) {
            return "%s,%s,%s,%s:00,%s".formatted(id, region, app, placed, value);
        }
    }

    private List<Order> orders = orders(1);

    private static List<Order> orders(int seed) {
        Random random = new Random(seed);
        return IntStream.range(0, ROWS)
                .mapToObj(i -> new Order(
                        i,
                        List.of("EU", "US", "LATAM", "APAC").get(random.nextInt(4)),
                        List.of("web", "ios", "tv").get(random.nextInt(3)),
                        LocalDateTime.of(2026, 3, 1, 0, 0).plusMinutes(5L * i),
                        random.nextDouble()))
                .toList();
    }

    private void write(String file, Stream<String> lines) {
        work.file(file, lines.collect(joining("\n", "id,region,app,placed,v\n", "\n")));
    }

    private List<String> causes(String measure, String paths) {
        return work.run("{explain: true, sources: {s: s.csv%s}, measures: [{source: s, %s}]}"
                        .formatted(measure.contains("target") ? ", t: t.csv" : "", measure))
                .at("/measures/0/causes")
                .valueStream()
                .map(cause -> Workspace.pick(cause, paths).replace('"', '\''))
                .toList();
    }

    private List<String> blanked(Predicate<Order> struck, String paths) {
        write("s.csv", orders.stream().map(order -> order.line(struck.test(order) ? "" : "1")));
        return causes("type: completeness, columns: [v]", paths);
    }

    private long count(Predicate<Order> struck) {
        return orders.stream().filter(struck).count();
    }

    @Test
    void byOneValueWithExactRates() {
        Predicate<Order> ios = order -> order.app().equals("ios");
        Predicate<Order> struck = order -> order.chance() < (ios.test(order) ? 0.5 : 0.01);
        String[] found = blanked(struck, TERMS + " rate rateElsewhere").get(0).split(" ", -1);
        assertThat(found).startsWith(String.valueOf(count(struck)), "[{'column':'app','values':['ios']}]");
        assertThat(Double.valueOf(found[2])).isCloseTo(count(struck.and(ios)) / (double) count(ios), within(1e-4));
        assertThat(Double.valueOf(found[3]))
                .isCloseTo(count(struck.and(ios.negate())) / (double) count(ios.negate()), within(1e-4));
    }

    @Test
    void bySeveralValuesAndByTwoColumns() {
        assertThat(blanked(order -> order.region().matches("EU|US"), "where"))
                .containsExactly("[{'column':'region','values':['EU','US']}]");
        assertThat(blanked(order -> order.region().equals("EU") && order.app().equals("tv"), "where")
                        .get(0))
                .contains("{'column':'region','values':['EU']}", "{'column':'app','values':['tv']}");
    }

    @Test
    void aLostDayIsARangeOfTimeAndNotOfIds() {
        write("s.csv", orders.stream().map(order -> order.line("1")));
        write(
                "t.csv",
                orders.stream()
                        .filter(order -> order.placed().getDayOfMonth() != 2)
                        .map(order -> order.line("1")));
        assertThat(causes("type: accuracy, target: t, key: [id]", "reason " + TERMS + " rate rateElsewhere"))
                .containsExactly(
                        "missing 288 [{'column':'placed','from':'2026-03-02T00:00:00','to':'2026-03-02T23:55:00'}] 1 0");
    }

    @Test
    void aFileAtRestIsReadAgainForItsOtherColumns() throws IOException {
        List<String> fresh = blanked(order -> order.app().equals("tv"), TERMS);
        Files.setLastModifiedTime(work.path("s.csv"), FileTime.fromMillis(0));
        assertThat(causes("type: completeness, columns: [v]", TERMS))
                .isEqualTo(fresh)
                .singleElement()
                .asString()
                .contains("'tv'");
    }

    @Test
    void byFile() {
        write("in/a.csv", orders.stream().filter(order -> order.id() % 2 == 0).map(order -> order.line("1")));
        write(
                "in/b.csv",
                orders.stream()
                        .filter(order -> order.id() % 2 == 1)
                        .map(order -> order.line(order.chance() < 0.2 ? "" : "1")));
        JsonNode term = work.run("{explain: true, sources: {s: in}, measures: [{type: completeness, columns: [v]}]}")
                .at("/measures/0/causes/0/where/0");
        assertThat(Workspace.pick(term, "column values.0")).matches("_file (in/)?b.csv");
    }

    @Test
    void twoChangesThatShareAllRowsAreEachPlaced() {
        write("s.csv", orders.stream().map(order -> order.line(String.valueOf(order.id()))));
        write(
                "t.csv",
                orders.stream()
                        .map(order -> order.line(
                                String.valueOf(order.id() + (order.app().equals("tv") ? 7 : 3)))));
        assertThat(causes("type: accuracy, target: t, key: [id]", "detail where"))
                .containsExactly(
                        "3 more [{'column':'app','values':['ios','web']}]",
                        "7 more [{'column':'app','values':['tv']}]");
    }

    @Test
    void oneFaultDoesNotMakeAnotherSeemPlaced() {
        write("s.csv", orders.stream().map(order -> order.line("x")));
        write(
                "t.csv",
                orders.stream()
                        .filter(order -> !order.app().equals("tv"))
                        .map(order -> order.line(order.region().equals("EU") ? "" : order.chance() < 0.1 ? "X" : "x")));
        assertThat(causes("type: accuracy, target: t, key: [id]", "change where"))
                .containsExactly(
                        "(absent) [{'column':'app','values':['tv']}]",
                        "nulled [{'column':'region','values':['EU']}]",
                        "case []");
    }

    @ParameterizedTest
    @CsvSource({"1, 0.001", "2, 0.01", "3, 0.05", "4, 0.3", "5, 0.9"})
    void aRandomFaultIsSpreadEvenly(int seed, double rate) {
        orders = orders(seed);
        Predicate<Order> struck = order -> order.chance() < rate;
        assertThat(blanked(struck, TERMS)).containsExactly(count(struck) + " []");
    }

    @Test
    void randomDuplicatesAreSpreadEvenlyButAReplayIsPlaced() {
        List<String> lines =
                new ArrayList<>(Stream.concat(orders.stream(), orders.stream().filter(order -> order.chance() < 0.2))
                        .map(order -> "%s,,,,".formatted(order.id()))
                        .toList());
        Collections.shuffle(lines, new Random(1));
        write("s.csv", IntStream.range(0, lines.size()).mapToObj(i -> lines.get(i) + i));
        assertThat(causes("type: duplication, columns: [id]", "where")).containsExactly("[]");
        write("s.csv", IntStream.range(0, ROWS).mapToObj(i -> "%s,,,,%s".formatted(i / 100 == 30 ? i - 100 : i, i)));
        assertThat(causes("type: duplication, columns: [id]", TERMS))
                .containsExactly("100 [{'column':'v','from':'3000','to':'3099'}]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "type: schema, columns: {v: {max: 5}}",
                "type: completeness, require: v < 5",
                "type: sql, query: SELECT * FROM s, bad: v > 5"
            })
    void aRuleIsNotItsOwnCause(String measure) {
        Predicate<Order> struck = order -> order.app().equals("tv") && order.chance() < 0.8;
        write("s.csv", orders.stream().map(order -> order.line(struck.test(order) ? "9" : "1")));
        assertThat(causes(measure, TERMS)).containsExactly(count(struck) + " [{'column':'app','values':['tv']}]");
    }

    @Test
    void orphansGapsAndSlowRowsArePlaced() {
        write(
                "s.csv",
                orders.stream()
                        .map(order ->
                                order.line(order.placed().plusHours(order.app().equals("tv") ? 2 : 0) + ":00")));
        write(
                "t.csv",
                orders.stream().filter(order -> !order.app().equals("tv")).map(order -> order.line("")));
        String tv = " [{'column':'app','values':['tv']}]";
        assertThat(causes("type: reference, target: t, key: [id]", "reason where"))
                .containsExactly("orphan" + tv);
        assertThat(causes("type: timeliness, start: placed, end: v, within: 1h", "reason where"))
                .containsExactly("slow" + tv);
        write(
                "s.csv",
                orders.stream()
                        .filter(order -> order.id() / 1000 != 2 || order.chance() < 0.5)
                        .map(order -> order.line("")));
        assertThat(causes("type: sequence, column: id", "reason where.0.column"))
                .containsExactly("gap placed");
    }

    @Test
    void nothingIsExplainedUnlessAsked() {
        write("s.csv", orders.stream().map(order -> order.line("")));
        assertThat(work.measure("s.csv", "type: completeness, columns: [v]").has("causes"))
                .isFalse();
    }
}
