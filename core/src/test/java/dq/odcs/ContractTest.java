package dq.odcs;

import static dq.Workspace.pick;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dq.InWorkspace;
import dq.Outcome;
import dq.UsageException;
import dq.Workspace;
import dq.config.Problems;
import dq.config.Variables;
import dq.connector.jdbc.Database;
import dq.job.RuleFile;
import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractTest extends InWorkspace {
    private static final String HEAD =
            "apiVersion: v3.1.0\nkind: DataContract\nid: shop\nservers: [{server: files, type: local, path: '{object}.jsonl', format: json}]\n";

    private JsonNode run(String object) {
        return work.run(HEAD + "schema:\n  - {name: s, " + object + "}\n");
    }

    /** Each value is in a record of its own, and the last one alone breaks the property. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
required: true                                                                  | "" ; null
primaryKey: true                                                                | 1 ; null
unique: true                                                                    | null ; null ; 1 ; 1
logicalType: integer                                                            | -1 ; null ; 1.5
logicalType: integer, logicalTypeOptions: {format: u8, minimum: 3}              | 3 ; 255 ; 256
logicalType: integer, logicalTypeOptions: {format: i8, maximum: 900}            | -128 ; 127 ; 128
logicalType: integer, logicalTypeOptions: {format: u64}                         | 18446744073709551615 ; -1
logicalType: number, logicalTypeOptions: {exclusiveMinimum: 0, maximum: 1}      | 0.001 ; 1 ; 0
logicalType: number, logicalTypeOptions: {maximum: 1, exclusiveMaximum: true}   | 0.9 ; 1
logicalType: number, logicalTypeOptions: {maximum: 1, exclusiveMaximum: false}  | 1 ; 1.1
logicalType: number, logicalTypeOptions: {multipleOf: 0.01, format: f32}        | 19.99 ; -0.07 ; 0.015
logicalType: boolean                                                            | true ; "yes"
logicalType: string, logicalTypeOptions: {minLength: 1, maxLength: 2}           | "é" ; "ab" ; "abc"
logicalType: string, logicalTypeOptions: {pattern: 'A\\d'}                      | "xA1x" ; "A"
logicalType: string, logicalTypeOptions: {pattern: '^\\u00e9+$'}                | "éé" ; "éa"
logicalType: string, logicalTypeOptions: {format: email}                        | "a+b@example.org" ; "a@@example.org"
logicalType: string, logicalTypeOptions: {format: uuid}                         | "123E4567-e89b-12d3-a456-426614174000" ; "123"
logicalType: string, logicalTypeOptions: {format: uri}                          | "urn:a:b" ; "no scheme"
logicalType: string, logicalTypeOptions: {format: hostname}                     | "a-1.example.org" ; "-a.org"
logicalType: string, logicalTypeOptions: {format: ipv4}                         | "192.0.2.255" ; "192.0.2.256"
logicalType: string, logicalTypeOptions: {format: ipv6}                         | "::" ; "2001:db8::1" ; "::ffff:192.0.2.1" ; "1:2:3:4:5:6:7:8" ; "1::2::3"
logicalType: string, logicalTypeOptions: {format: byte}                         | "YQ==" ; "YQ="
enum: [{value: a}, {value: b}]                                                  | "a" ; null ; "c"
logicalType: date                                                               | "2026-02-28" ; "2026-02-30"
logicalType: date, physicalType: datetime                                       | "2026-02-28" ; "2026-02-28 10:00" ; "soon"
logicalType: date, logicalTypeOptions: {format: dd.MM.yyyy, minimum: 01.02.2026} | "01.02.2026" ; "31.01.2026"
logicalType: timestamp, logicalTypeOptions: {format: yyyy-MM-ddTHH:mm:ssZ, timezone: true} | "2026-03-10T14:22:35Z" ; "2026-03-10T14:22:35+10:00" ; "2026-03-10T14:22:35"
logicalType: timestamp, logicalTypeOptions: {defaultTimezone: Asia/Tokyo, maximum: '2026-01-01T00:00:00Z'} | "2026-01-01T09:00:00" ; "2026-01-01T09:00:01"
logicalType: time                                                               | "08:30" ; "23:59:59.5" ; "24:30:00"
logicalType: time, logicalTypeOptions: {minimum: '08:00:00'}                    | "08:00:00.5" ; "07:59:59"
logicalType: array, logicalTypeOptions: {maxItems: 2, uniqueItems: true}        | [] ; [1,2] ; [1,1]
logicalType: array, items: {logicalType: integer}                               | null ; [1,null] ; [1,"a"]
logicalType: array, items: {properties: [{name: n, required: true}]}            | null ; [] ; [{"n":1}] ; [{"n":1},{"m":1}]
logicalType: object, properties: [{name: n, required: true, logicalType: integer}] | null ; {"n":1} ; {"m":1}
logicalType: object, properties: [{name: n, logicalType: integer}, {name: rare, logicalType: date}] | {} ; {"n":"a"}
logicalType: object, logicalTypeOptions: {required: [a], maxProperties: 1}      | {"a":1} ; {"a":1,"b":2}
logicalType: vector, logicalTypeOptions: {dimensions: 2}                        | [0.1,0.2] ; [0.1]
""")
    void aPropertyRefusesOnlyTheLastValue(String keys, String values) {
        List<String> all = List.of(values.split(" ; ", -1));
        work.file(
                "s.jsonl", all.stream().map(value -> "{\"v\":" + value + "}\n").collect(joining()));

        JsonNode result = run("properties: [{name: logical, physicalName: v, " + keys + "}]");

        assertThat(pick(result, "measures.0.metrics.bad measures.0.reasons")).isEqualTo("1 [\"bad is 1, above 0\"]");
        assertThat(work.badRecords("s.schema"))
                .map(bad -> pick(bad, "position.row"))
                .containsExactly("" + all.size());
    }

    /** Of the ten rows, two have no value, one is blank, one is N/A, and six are "a". */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
metric: nullValues, mustBe: 2                                                          | pass
metric: nullValues, mustBe: 0                                                          | fail
metric: nullValues, mustBe: 0, severity: warning                                       | warn
metric: nullValues, mustBe: 3, severity: error                                         | fail
metric: nullValues, mustNotBe: 2                                                       | fail
metric: nullValues, mustNotBe: 0                                                       | pass
metric: nullValues, mustBeGreaterThan: 2                                               | fail
metric: nullValues, mustBeGreaterOrEqualTo: 20, unit: percent                          | pass
metric: nullValues, mustBeLessThan: 20, unit: percent                                  | fail
metric: nullValues, mustBeLessOrEqualTo: 2, unit: rows                                 | pass
metric: nullValues, mustBeBetween: [1, 3]                                              | pass
metric: nullValues, mustBeBetween: [20, 30], unit: percent                             | fail
metric: nullValues, mustNotBeBetween: [1, 3]                                           | fail
metric: nullValues, mustNotBeBetween: [2, 3]                                           | pass
metric: nullValues, mustBeGreaterThan: 0, mustBeLessThan: 2                            | fail
metric: missingValues, mustBe: 3                                                       | pass
metric: missingValues, arguments: {missingValues: [null, '', N/A]}, mustBe: 4          | pass
metric: missingValues, arguments: {missingValues: [N/A]}, mustBe: 3                    | pass
metric: invalidValues, arguments: {validValues: [a, null]}, mustBe: 2                  | pass
metric: invalidValues, arguments: {pattern: '^N'}, mustBe: 7                           | pass
metric: duplicateValues, mustBe: 5                                                     | pass
rule: duplicateCount, mustBeLessThan: 50, unit: percent                                | fail
rule: validValues, validValues: [a]                                                    | fail
type: sql, query: 'SELECT COUNT(*) FROM {object} WHERE {property} IS NULL;', mustBe: 2 | pass
type: sql, query: 'SELECT COUNT(*) FROM ${table} WHERE "v" IS NULL', mustBe: 0         | fail
type: sql, query: 'WITH n AS (SELECT ${column} FROM s) SELECT count(*) > 9 FROM n', mustBe: true | pass
""")
    void aQualityRuleGivesItsStatus(String keys, String status) {
        work.file("s.jsonl", "{}\n{\"v\":null}\n{\"v\":\"\"}\n{\"v\":\"N/A\"}\n" + "{\"v\":\"a\"}\n".repeat(6));

        JsonNode result = run("properties: [{name: v, logicalType: string, quality: [{id: rule, " + keys + "}]}]");

        assertThat(pick(result, "measures.1.name measures.1.status warnings"))
                .isEqualTo("rule " + status + " (absent)");
    }

    @Test
    void keysRelationshipsAndLatencyBecomeMeasures() {
        work.file(
                        "o.jsonl",
                        "{\"shop\":1,\"n\":1,\"buyer\":{\"id\":7},\"at\":\"2026-02-27T00:00:00Z\"}\n{\"shop\":1,\"n\":2,\"buyer\":{\"id\":8}}\n")
                .file("buyers.jsonl", "{\"id\":7,\"shop\":1}\n");

        JsonNode result = work.run(HEAD + """
description: {purpose: "Sales, in ${currency}"}
team: {members: [{username: former, role: Owner, dateOut: 2025-01-01}, {username: sales, role: Owner}]}
tags: [finance]
schema:
  - name: orders
    physicalName: o
    properties:
      - {name: shop, primaryKey: true}
      - {name: n, primaryKey: true}
      - {name: at, logicalType: timestamp}
      - {name: buyer, properties: [{name: id, relationships: [{to: schema/b/properties/i}, {to: "other.yaml#users.id"}]}]}
    relationships: [{id: both, from: [orders.shop, orders.n], to: [buyers.shop, buyers.id]}]
    quality:
      - {metric: duplicateValues, arguments: {properties: [shop]}, mustBe: 0, dimension: uniqueness}
      - {id: prose, type: text, description: Checked by hand}
      - {id: vendor, type: custom, engine: soda, implementation: "row_count > 0"}
      - {id: odd, type: sql, query: SELECT no_such_function(n) FROM orders, mustBe: 0}
  - {id: b, name: buyers, properties: [{id: i, name: id, logicalTypeOptions: {pattern: "(?!0)"}}, {name: shop}]}
slaProperties:
  - {property: latency, value: 47, unit: hours, element: orders.at}
  - {property: retention, value: 3, unit: y}
""");

        assertThat(result.get("measures"))
                .map(measure -> pick(measure, "name status"))
                .containsExactly(
                        "orders.schema pass",
                        "orders.primaryKey pass",
                        "orders.duplicateValues fail",
                        "buyers.schema pass",
                        "both fail",
                        "orders.buyer.id.in.buyers fail",
                        "orders.at.latency fail");
        assertThat(pick(result, "job owner description measures.2.tags"))
                .isEqualTo("shop sales Sales, in ${currency} [\"finance\",\"uniqueness\"]");
        assertThat(result.get("warnings").toString())
                .containsSubsequence(
                        "dq.yaml:19: not checked: prose",
                        "vendor (it is for soda)",
                        "odd (",
                        "the pattern of buyers.id",
                        "another contract",
                        "retention");
    }

    @Test
    void aRuleFileCanIncludeAContractAndGiveItAnAddress() {
        work.file("a.csv", "day\n31.01.2026\n").file("c.yaml", """
kind: DataContract
schema: [{name: s, properties: [{name: day, logicalType: date, logicalTypeOptions: {format: dd.MM.yyyy}}]}]
slaProperties: [{property: latency, value: P30D, element: day}]
""");

        assertThat(pick(work.run("{include: c.yaml, sources: {s: a.csv}}"), "status measures.1.metrics.newest"))
                .isEqualTo("pass 2026-01-31T00:00:00Z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
properties: [{name: v, logicalType: intger}]                      | dq.yaml:6: unknown logicalType "intger"; did you mean "integer"?
quality: [{metric: rowcount, mustBe: 1}]                          | did you mean "rowCount"?
quality: [{metric: rowCount, mustBeLessThen: 1}]                  | did you mean "mustBeLessThan"?
quality: [{metric: rowCount, mustBeBetween: 1}]                   | takes two numbers
quality: [{metric: rowCount, mustBe: 1, unit: percent}]           | the unit of rowCount is rows
quality: [{metric: nullValues, mustBe: 1}]                        | goes under a property
properties: [{name: v, relationships: [{to: s.w}]}]               | has no property "s.w"
""")
    void aContractThatBreaksTheStandardIsRefused(String keys, String message) {
        assertThatThrownBy(() -> run(keys)).isInstanceOf(UsageException.class).hasMessageContaining(message);
    }

    @Test
    @Tag("servers")
    void aDatabaseRunsTheQueriesItselfAndIgnoresTheFormatsOfItsDates() throws Exception {
        Database database = Database.postgres()
                .execute(
                        "create schema sales",
                        "create table sales.\"Orders\" (\"Day\" date, doc jsonb, at time)",
                        "insert into sales.\"Orders\" values ('2026-01-31', '{\"n\": 2}', '07:15:00.5')");
        URI server = URI.create(database.url().substring("jdbc:".length()));
        work.file("c.yaml", """
kind: DataContract
servers:
  - {server: files, type: local, path: gone.csv, format: csv}
  - {server: live, type: postgres, host: 127.0.0.1, port: %s, database: %s, schema: sales}
schema:
  - name: orders
    physicalName: Orders
    properties:
      - name: Day
        logicalType: date
        logicalTypeOptions: {format: dd.MM.yyyy, minimum: 31.01.2026}
        quality: [{type: sql, query: "SELECT sum((doc->>'n')::int) FROM {object} WHERE {property} IS NOT NULL", mustBe: 2}]
      - {name: doc, logicalType: object, properties: [{name: n, logicalType: integer, required: true}]}
      - {name: at, logicalType: time, logicalTypeOptions: {format: "HH:mm"}}
""".formatted(server.getPort(), server.getPath().substring(1)));
        Variables login =
                new Variables(Map.of(), Map.of("DQ_DB_USER", Database.USER, "DQ_DB_PASSWORD", Database.PASSWORD));

        RuleFile contract = RuleFile.read(
                work.path("c.yaml"), new RuleFile.Settings(login, Problems.Sql.EMBEDDED, Map.of(), "live"));

        assertThat(pick(
                        Workspace.parse(Outcome.of(contract.job(Workspace.NOW), Workspace.NOW, false)
                                .json()),
                        "status measures.1.metrics.value warnings"))
                .isEqualTo("pass 2 (absent)");
        assertThat(contract.text()).doesNotContain(Database.PASSWORD);
        assertThatThrownBy(() -> RuleFile.read(work.path("c.yaml"), RuleFile.Settings.of(login)))
                .hasMessageContaining("choose one of files, live with --server");
    }

    @Test
    void longNumericKeysStayDistinctAndAnAbsentOptionalObjectPasses() {
        work.file("s.jsonl", "{\"id\":9007199254740992}\n{\"id\":9007199254740993}\n");
        assertThat(pick(
                        run(
                                "properties: [{name: id, logicalType: number, primaryKey: true, unique: true}, {name: extra, logicalType: object}]"),
                        "status"))
                .isEqualTo("pass");
    }

    @Test
    void whatCannotBeCheckedIsListedAndAMisspelledTableIsAMistake() {
        work.file("s.jsonl", "{\"d\":\"x\"}\n").file("orders.jsonl", "");
        assertThat(pick(
                        run(
                                "properties: [{name: d, logicalType: date, logicalTypeOptions: {format: '%d'}, quality: [{metric: nullValues, arguments: {ignore: x}, mustBe: 0}]}]"),
                        "warnings"))
                .contains("not checked: the type of s.d", "not checked: the argument ignore");
        assertThatThrownBy(
                        () -> work.run(
                                HEAD
                                        + "schema: [{name: orders, quality: [{type: sql, query: SELECT count(*) FROM ordres, mustBe: 0}]}]"))
                .hasMessageContaining("did you mean");
    }

    @Test
    void aDateFormatAppliesToTextAndNotToStoredDates() throws SQLException {
        work.parquet("s.parquet", "SELECT DATE '2026-01-31' AS a, '31.01.2026' AS b");
        String property =
                "{name: %s, logicalType: date, logicalTypeOptions: {format: dd.MM.yyyy, minimum: 30.01.2026}}";
        assertThat(pick(
                        work.run(
                                "{kind: DataContract, servers: [{server: f, type: local, path: s.parquet}], schema: [{name: s, properties: [%s, %s]}]}"
                                        .formatted(property.formatted("a"), property.formatted("b"))),
                        "status"))
                .isEqualTo("pass");
    }
}
