package dq.sql;

import static dq.Workspace.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The file of SQL with Spark's answers, which both engines are held against. */
public final class SqlCases {
    private static final String ERROR = "error";

    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry("id", "int"),
            Map.entry("x", "string"),
            Map.entry("js", "string"),
            Map.entry("i", "int"),
            Map.entry("j", "int"),
            Map.entry("d", "double"),
            Map.entry("m", "decimal(10,2)"),
            Map.entry("day", "date"),
            Map.entry("ts", "timestamp"));

    /** With {@code overflows}, Spark's answer has a number that wrapped around, and the embedded engine gives an error. */
    public record Case(String sql, String answer, boolean overflows) {
        String query() {
            return sql.matches("(SELECT|WITH) .*") ? sql : "SELECT " + sql + " AS v FROM t ORDER BY id";
        }

        /** Whether both engines must give rows for it. */
        boolean hasRows() {
            return !overflows && !answer.equals(ERROR) && !answer.equals("[]");
        }

        /** Checks its measure's entry in a result. */
        public void check(JsonNode measure) throws IOException {
            if (answer.equals(ERROR)) {
                assertThat(measure.get("status").asText()).as(sql).isEqualTo(ERROR);
                return;
            }
            assertThat(measure.get("status").asText()).as(sql + ": " + measure).isEqualTo("pass");
            JsonNode metrics = measure.get("metrics");
            ArrayNode rows = JSON.createArrayNode();
            for (JsonNode row : metrics.has("rows") ? metrics.get("rows") : List.of(metrics)) {
                ArrayNode values = JSON.createArrayNode();
                row.forEach(values::add);
                rows.add(values.size() == 1 ? values.get(0) : values);
            }
            assertThat(rows.equals(SqlCases::compare, JSON.readTree(answer)))
                    .withFailMessage("%s%n  gave  %s%n  Spark %s", sql, rows, answer)
                    .isTrue();
        }
    }

    private SqlCases() {}

    /** Fractions may differ in a double's last digits, by the order of a sum or by the maths library. */
    static int compare(JsonNode one, JsonNode other) {
        if (!one.isNumber() || !other.isNumber()) {
            return one.equals(other) ? 0 : 1;
        }
        BigDecimal slack = one.isIntegralNumber() && other.isIntegralNumber()
                ? BigDecimal.ZERO
                : one.decimalValue().abs().scaleByPowerOfTen(-14);
        return one.decimalValue().subtract(other.decimalValue()).abs().compareTo(slack) <= 0 ? 0 : 1;
    }

    public static List<Case> all() throws IOException {
        return resource("cases.txt")
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(line -> new Case(
                        line.replaceFirst(" [⇒⇏] .*", ""), line.replaceFirst(".* [⇒⇏] ", ""), line.contains(" ⇏ ")))
                .toList();
    }

    /** Writes the table into the folder, and returns a rule file with a measure for each case, in order. */
    public static String rules(Path folder, List<Case> cases) throws IOException {
        List<Map<String, String>> measures = new ArrayList<>();
        for (Case each : cases) {
            measures.add(Map.of("name", "case" + measures.size(), "type", "sql", "query", each.query()));
        }
        Map<String, Object> rules =
                Map.of("sources", Map.of("t", Map.of("from", "t.jsonl", "types", TYPES)), "measures", measures);
        Files.writeString(folder.resolve("t.jsonl"), resource("t.jsonl"));
        return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(rules);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = SqlCases.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
