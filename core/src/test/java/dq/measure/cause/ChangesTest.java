package dq.measure.cause;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Workspace;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that each way in which values can change is named, and that the key which a cause prints does accept it. */
class ChangesTest extends InWorkspace {
    private JsonNode compare(String keys) {
        return work.run(
                        "{explain: true, sources: {s: s.csv, t: t.csv}, measures: [{type: accuracy, source: s, target: t, key: [id], %s}]}"
                                .formatted(keys))
                .at("/measures/0");
    }

    private void write(String file, int rows, IntFunction<String> value) {
        work.file(
                file,
                IntStream.range(0, rows)
                        .mapToObj(i -> i + "," + value.apply(i))
                        .collect(joining("\n", "id,v\n", "\n")));
    }

    private void write(String file, String values) {
        String[] each = values.split(";", -1);
        write(file, each.length, i -> each[i].equals("null") ? "" : '"' + each[i] + '"');
    }

    private static List<String> causes(JsonNode measure, String paths) {
        return measure.path("causes")
                .valueStream()
                .map(cause -> Workspace.pick(cause, paths))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        1;20;300 | 6;25;305 | shifted 5 more | ``
        2026-01-01T10:00:00;2026-03-05T23:30:00;2026-06-01T05:30:00 | 2026-01-01T04:30:00;2026-03-05T18:00:00;2026-06-01T00:00:00 | shifted 5h30m earlier | ``
        2026-01-01;2026-01-31;2026-02-28 | 2026-01-02;2026-02-01;2026-03-01 | shifted 1d later | ``
        1.25;2.5;30 | 125;250;3000 | scaled multiplied by 100 | ``
        1250;20;7 | 1.25;0.02;0.007 | scaled divided by 1,000 | ``
        10.00;20.00;35.00 | 11.90;23.80;41.65 | scaled multiplied by 1.19 | ``
        2540;381;1000;77 | 100.00;15.00;39.37;3.03 | scaled divided by 25.4 | ``
        1701582385371;1701582399002;1701583000999 | 1701582385;1701582399;1701583000 | scaled divided by 1,000 | ``
        1.261;2.342;3.991 | 1.27;2.35;4.00 | rounded rounded up to 2 places | tolerance: {v: 0.01}
        2025-03-07;2025-01-12;2024-11-02 | 2025-07-03;2025-12-01;2024-02-11 | other written with day and month swapped | ``
        2025-03-07;2025-01-12;2024-11-30 | 2025-03-01;2025-01-01;2024-11-01 | truncated cut to the first of the month | ``
        [1,2,3];[4,5] | [3,2,1];[5,4] | other the same elements in another order | ``
        3;-4;15 | -3;4;-15 | scaled negated | ``
        1.26;2.34;3.99 | 1.3;2.3;4.0 | rounded rounded to 1 place | tolerance: {v: 0.05}
        0.123456789;7.000000123;3.14159265358 | 0.12345679;7.0;3.1415927 | rounded rounded to a float's precision | tolerance: {v: 0.00002%}
        1.26;2.34;3.99 | 1.2;2.3;3.9 | truncated cut to 1 place | tolerance: {v: 0.1}
        2026-01-01T10:00:01.9Z;2026-01-01T10:00:07.2Z | 2026-01-01T10:00:01Z;2026-01-01T10:00:07Z | truncated cut to whole seconds | tolerance: {v: 1s}
        Stockholm;Lisboa;Amsterdam | Stock;Lisbo;Amste | truncated cut at 5 characters | ``
        ab;cde;f | EU-ab;EU-cde;EU-f | affixed longer by the prefix "EU-" | ``
        ab.txt;cde.txt;f.txt | ab;cde;f | affixed without the suffix ".txt" | ``
        007;0420 | 7;420 | affixed without leading zeros | tolerance: {v: 0}
        007a;0420 | 7a;420 | affixed without leading zeros | ``
        Oslo;Ärlig | OSLO;äRLIG | case in another case | normalize: {v: [case]}
        `Oslo;Rome` | `Oslo  ; Rome` | whitespace padded or trimmed | normalize: {v: [trim]}
        Malmö;São Paulo | MalmÃ¶;SÃ£o Paulo | encoding garbled, as UTF-8 is when read as Latin-1 | ``
        Malmö;São Paulo | Malm?;Sao Paulo | encoding stripped of non-ASCII characters | ``
        Malmö | Malmo\u0308 | encoding in another Unicode form | normalize: {v: [unicode]}
        2026-01-31;2026-12-05 | 01/31/2026;5 Dec 2026 | reformatted the same time, written otherwise | ``
        2026-01-01T10:00:00Z | 2026-01-01T11:00:00+01:00 | reformatted the same time, written otherwise | tolerance: {v: 0s}
        1234.5;7 | 1.234,50;$7.00 | reformatted the same number, written otherwise | ``
        a;7 | null;null | nulled now null | ``
        `;` | null;null | nulled null instead of blank | normalize: {v: [blank-as-null]}
        null;null | a;7 | filled no longer null | ``
        A;C;A;C;A | active;closed;active;closed;active | recoded recoded (A → active, C → closed) | map: {v: {A: active, C: closed}}
        Oslo;Rome;Bern | Lyon;Kyiv;Graz | other different | ``
        100.11;200.27;300.42 | 100.13;200.24;300.49 | other different by up to 0.07 | tolerance: {v: 0.07}
        11;27;42 | 93;24;1049 | other different by up to 1100 | ``
        """)
    void namesTheChange(String source, String target, String change, String accept) {
        write("s.csv", source);
        write("t.csv", target);
        JsonNode found = compare("");
        assertThat(causes(found, "column rows change detail"))
                .containsExactly("v " + source.split(";", -1).length + " " + change);
        assertThat(found.at("/causes/0/accept").asText()).isEqualTo(accept);
        if (!accept.isEmpty()) {
            assertThat(compare(accept).get("status").asText()).isEqualTo("pass");
        }
    }

    @Test
    void countsSeveralChangesToOneColumnExactly() {
        write("s.csv", 9000, i -> i + ".25");
        write(
                "t.csv",
                9000,
                i -> i % 3 == 1 ? i + "25" : i % 30 == 2 ? "" : i % 900 == 3 ? (i + 7) + ".25" : i + ".25");
        assertThat(causes(compare(""), "change rows")).containsExactly("scaled 3000", "nulled 300", "shifted 10");
    }

    @ParameterizedTest
    @CsvSource({"0, 5", "2, 5", "2, 400", "0, 100000"})
    void noiseIsNoRule(int places, int most) {
        int[] values = new Random(1).ints(3000, 1000, 900_000).toArray();
        Random noise = new Random(2);
        write("s.csv", values.length, i -> BigDecimal.valueOf(values[i], places).toString());
        write(
                "t.csv",
                values.length,
                i -> BigDecimal.valueOf(values[i] + noise.nextInt(-most, most + 1), places)
                        .toString());
        assertThat(causes(compare(""), "change where")).containsExactly("other []");
    }

    @Test
    void roundingToTwoPrecisionsIsNoFactor() {
        int[] values = new Random(1).ints(2000, 10_000, 999_999).toArray();
        write("s.csv", values.length, i -> BigDecimal.valueOf(values[i], 4).toString());
        write(
                "t.csv",
                values.length,
                i -> BigDecimal.valueOf(values[i], 4)
                        .setScale(1 + i % 2, RoundingMode.HALF_UP)
                        .toString());
        assertThat(causes(compare(""), "detail where"))
                .containsExactlyInAnyOrder("rounded to 1 place []", "rounded to 2 places []");
    }

    @Test
    void aValueThatWasNotMappedIsNoMatterOfSpacing() {
        write("s.csv", "A;A");
        write("t.csv", "active;A");
        assertThat(causes(compare("map: {v: {A: active}}"), "change rows accept"))
                .containsExactly("other 1 (absent)");
    }

    @Test
    void valuesThatAChangeOfCaseLeavesAloneSayNothingOfWhereItIs() {
        Random random = new Random(1);
        write("s.csv", 3000, i -> i % 3 == 0 ? "Take-off run" : "Climb");
        write("t.csv", 3000, i -> i % 3 > 0 ? "Climb" : random.nextInt(5) == 0 ? "Take-Off Run" : "Take-off run");
        assertThat(causes(compare(""), "change where")).containsExactly("case []");
    }

    @Test
    void findsSwappedColumns() {
        work.file("s.csv", "id,lat,lon\n1,59.3,18.1\n2,38.7,-9.1\n3,1,2\n")
                .file("t.csv", "id,lat,lon\n1,18.1,59.3\n2,-9.1,38.7\n3,1,2\n");
        assertThat(causes(compare(""), "column rows change detail"))
                .containsExactlyInAnyOrder("lat 2 swapped swapped with lon", "lon 2 swapped swapped with lat");
    }

    @Test
    void namesTheFieldOfANestedValue() {
        work.file("s.jsonl", """
        {"id":1,"to":{"city":"Oslo","zip":"0150"},"items":[{"price":1.5},{"price":2}]}
        {"id":2,"to":{"city":"Rome","zip":"100"},"items":[{"price":3.25}]}
        """).file("t.jsonl", """
        {"id":1,"to":{"zip":"150","city":"OSLO"},"items":[{"price":150},{"price":200}]}
        {"id":2,"to":{"zip":"100","city":"ROME"},"items":[{"price":325}]}
        """);
        JsonNode found = work.run(
                        "{explain: true, sources: {s: s.jsonl, t: t.jsonl}, measures: [{type: accuracy, source: s, target: t, key: [id]}]}")
                .at("/measures/0");
        assertThat(causes(found, "column change rows accept"))
                .containsExactlyInAnyOrder(
                        "to.city case 2 (absent)", "to.zip affixed 1 (absent)", "items[*].price scaled 2 (absent)");
    }

    @Test
    void suggestsNoMapThatWouldBreakRowsThatMatch() {
        write("s.csv", "A;A;A;A");
        write("t.csv", "on;on;on;A");
        assertThat(causes(compare(""), "change rows accept")).containsExactly("recoded 3 (absent)");
    }
}
