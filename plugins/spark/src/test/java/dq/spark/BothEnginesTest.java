package dq.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dq.Workspace;
import dq.cli.FilePlaces;
import dq.cli.InShell;
import dq.cli.Shell;
import dq.cli.TypeMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every measure gives on Spark what it gives on the embedded engine, whose answers other tests hold against oracles. */
@Tag("servers")
@ExtendWith(LocalSpark.class)
class BothEnginesTest extends InShell {
    @BeforeEach
    void writeSources() throws IOException {
        DirtyData.write(shell);
    }

    private void agree(String sourceKeys, String measure) throws IOException {
        shell.file(
                "dq.yaml",
                "{sources: {s: {from: s.jsonl, %s}%s}, measures: [{source: s, %s}]}"
                        .formatted(sourceKeys, measure.matches(".*\\bt\\b.*") ? ", t: t" : "", measure));
        Shell.Ran ran = BothEngines.agree(shell, "measure");
        assertThat(ran.each("sources.s.rows")).as(ran.err()).containsExactly("200");
        assertThat(ran.out()).doesNotContain("\"error\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "type: accuracy, target: t, key: [id], compare: [shop, price], tolerance: {price: 0.005}",
                "type: reference, target: t, key: [id, shop]",
                "type: accuracy, target: t, key: [shop], compare: [id], ordered: true",
                "type: sequence, column: id, per: [shop], by: [name]",
                "type: completeness, columns: [name, rare, 'items[*].qty'], by: [shop]",
                "type: duplication, columns: [amount]",
                "type: profiling, columns: [amount]",
                "type: schema, columns: {amount: {type: int, min: 0}, price: 'decimal(3,2)', at: timestamp, name: {pattern: '[A-Z].*'}}",
                "type: freshness, column: at, within: 1m",
                "type: timeliness, start: at, within: 2h",
                "type: sql, query: 'SELECT id, price, buyer.zip FROM s', bad: price > 45",
            })
    void eachMeasure(String measure) throws IOException {
        agree("", measure);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `` | type: accuracy, target: t
            `` | type: accuracy, target: t, key: [id], by: [shop]
            `` | type: accuracy, target: t, key: [id], match: any, tolerance: {price: 0.01}
            `` | type: accuracy, target: t, key: [shop], compare: [id, price], match: any, tolerance: {id: 2, price: 1%}
            `` | type: accuracy, target: t, condition: source.id = target.id AND source.shop <=> target.shop
            `` | type: accuracy, target: s, key: [amount], compare: [name]
            types: {price: double, at: timestamp} | type: accuracy, target: t, key: [id], compare: [price, at]
            `` | type: reference, target: t, key: [name], by: [shop]
            `` | type: completeness
            `` | type: drift, baseline: t, by: [shop]
            `` | type: duplication, columns: ['items[*].sku']
            `` | type: validity, require: price < 40 AND shop <> 'north', by: [shop]
            `` | type: volume, by: [shop]
            `` | type: schema, by: [name], columns: {amount: {unique: true}, name: {max-length: 4}, price: {multiple-of: 0.5}, items: {type: array, min-items: 1}, 'items[*]': {required-fields: [qty]}}
            `` | type: reference, target: t, key: ['items[*].qty'], rename: {'items[*].qty': id}
            `` | type: profiling, columns: ['items[*].qty', buyer], by: [shop]
            `` | type: completeness, columns: [id], require: price < 40 AND size(items) > 0, where: shop IS NOT NULL
            `` | type: completeness, require: id IN (SELECT id FROM t)
            `` | type: duplication, by: [name], columns: [shop, at]
            types: {amount: int} | type: duplication, columns: [amount]
            types: {amount: 'decimal(12,2)'} | type: duplication, columns: [amount]
            types: {amount: double, at: {type: date, zone: Asia/Tokyo}} | type: duplication, columns: [amount, at]
            `` | type: profiling
            `` | type: profiling, columns: [price, at], by: [shop], exact: true
            types: {amount: bigint, at: timestamp} | type: profiling, columns: [amount, at]
            `` | type: schema, closed: true, columns: {amount: {type: double, max: 2.5}, shop: {values: [north], required: true}, 'items[*].qty': int}
            `` | type: schema, columns: {amount: boolean, at: {type: timestamp, min: '2026-02-28T13:00:00Z'}, lacking: {required: true}}
            `` | type: freshness, column: at, by: [shop]
            `` | type: timeliness, start: at, end: at, by: [shop]
            `` | type: sql, query: 'SELECT shop, count(*) AS n, max(price) AS most FROM s GROUP BY shop'
            `` | type: sql, query: 'SELECT shop, count(*) AS n FROM s GROUP BY shop', bad: n > 60
            `` | type: sql, query: 'SELECT * FROM s WHERE id < 4'
            `` | type: sql, query: 'WITH dear AS (SELECT * FROM s WHERE price > 48) SELECT d.id, t.shop FROM dear d LEFT JOIN t USING (id) ORDER BY 1, 2'
            `` | type: sql, query: 'SELECT now() AS n, current_date() AS d, count(rare) AS r FROM s'
            where: id > 100, prepare: 'SELECT *, price * 2 AS twice FROM this' | type: profiling, columns: [price, twice]
            prepare: ['SELECT id, explode(items) AS item FROM this', 'SELECT id, item.qty FROM this'] | type: schema, columns: {qty: int}
            prepare: 'SELECT id, items, buyer FROM this' | type: completeness, columns: ['items[*].sku', buyer.zip, 'items[1]']
            """)
    void eachKey(String sourceKeys, String measure) throws IOException {
        agree(sourceKeys, measure);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "type: accuracy, target: t, key: [id]",
                "type: accuracy, target: t, key: [id, shop], tolerance: {price: 1%}, normalize: {'*': [trim, case]}, map: {shop: {north: south}}",
                "type: completeness, columns: [name, rare]",
                "type: duplication, columns: [amount]",
                "type: sql, query: 'SELECT * FROM s', bad: price > 45"
            })
    void causesAreAlike(String measure) throws IOException {
        shell.file(
                "dq.yaml",
                "{explain: true, sources: {s: s.jsonl%s}, measures: [{source: s, %s}]}"
                        .formatted(measure.contains("target") ? ", t: t" : "", measure));
        assertThat(BothEngines.agree(shell, "measure").out())
                .contains("\"causes\"")
                .doesNotContain("could not be found");
    }

    @Test
    void theMigrationExampleIsExplainedAlike() throws IOException {
        shell.file("dq.yaml", """
        explain: true
        sources: {s: '%1$s/old.csv', t: '%1$s/new.csv'}
        measures: [{type: accuracy, source: s, target: t, key: [id], ignore: [fax]}]
        """.formatted(
                        Path.of("../../examples/migration").toAbsolutePath().normalize()));
        assertThat(BothEngines.agree(shell, "measure").out())
                .contains("1h later", "\"values\":[\"LATAM\"]", "\"from\":\"2026-03-02");
    }

    @Test
    void aWideTableIsProfiledAlike() throws IOException {
        IntFunction<String> line = row -> IntStream.range(0, 40)
                .mapToObj(column -> row < 0 ? "c" + column : column % 2 == 0 ? "v" + row % 3 : row * column + ".5")
                .collect(joining(","));
        Files.write(
                shell.folder.resolve("w.csv"),
                IntStream.range(-1, 20).mapToObj(line).toList());
        shell.file("dq.yaml", "{sources: {w: w.csv}, measures: [{type: profiling, by: [c0]}]}");
        assertThat(BothEngines.agree(shell, "measure").each("measures.0.metrics.columns.c39.max"))
                .containsExactly("741.5");
    }

    /** Spark's estimate is off by a ten-thousandth of the rows at most. Here a value is its own rank. */
    @Test
    void estimatedQuantilesAreWithinTheirError() throws IOException {
        int rows = 1_100_000;
        Files.write(
                shell.folder.resolve("n.csv"),
                Stream.concat(Stream.of("n"), LongStream.range(0, rows).mapToObj(i -> Long.toString(i * 7919 % rows)))
                        .toList());

        for (String engine : List.of("embedded", "spark")) {
            String result = shell.dq("measure n.csv --check '{type: profiling}' --format json --engine " + engine)
                    .out();
            JsonNode metrics = Workspace.JSON.readTree(result);
            assertThat(metrics.findValue("quantilesEstimated").asBoolean()).isTrue();
            for (int share : List.of(50, 95, 99)) {
                assertThat(metrics.findValue("p" + share).asDouble())
                        .as(engine)
                        .isCloseTo(rows / 100.0 * share, within(rows * (engine.equals("spark") ? 0.0001 : 0.01) + 1));
            }
        }
    }

    @Test
    void everyStoredTypeIsComparedAlike() throws Exception {
        TypeMatrix.assertEveryPairAgrees(
                shell,
                new FilePlaces(shell.folder)
                        .all().stream()
                                .filter(place -> place.name().matches("csv|parquet|json"))
                                .toList());
        BothEngines.agree(shell, "measure");
    }

    @Test
    void timeTolerancesFiltersAndEmptyAnswersAreAlike() throws IOException {
        shell.file("a.csv", "id,t,j\n1,2026-01-01T00:00:00Z,[1]\n2,9999-12-31,{\n3,2026-01-01,1\n")
                .file("b.csv", "id,t,j\n1,2026-01-01T00:00:04Z,[ 1 ]\n2,2026-01-01,{\n4,2026-01-01,1\n")
                .file("dq.yaml", """
            sources: {a: {from: a.csv, types: {j: json}}, b: b.csv}
            measures:
              - {type: accuracy, source: a, target: b, key: [id], tolerance: {t: 5s}, where: id != 2}
              - {type: freshness, source: a, column: t, within: 1h}
              - {type: schema, source: a, columns: {j: json}}
              - {type: sql, query: SELECT id FROM a WHERE id > 1, expect: empty}
            """);
        assertThat(
                        BothEngines.agree(shell, "measure")
                                .each(
                                        "m.matched m.extra measures.1.metrics.future measures.2.metrics.bad measures.3.metrics.bad"))
                .containsExactly("1 1 1 1 2");
    }

    @Test
    void severalJobsRunInOneDriver() throws IOException {
        shell.file(
                "dq.yaml",
                "{for-each: {t: [s.jsonl, t]}, sources: {s: '${t}'}, measures: [{type: duplication, columns: [id]}]}");

        assertThat(BothEngines.agree(shell, "measure").each("job")).containsExactly("dq.s.jsonl", "dq.t");
    }
}
