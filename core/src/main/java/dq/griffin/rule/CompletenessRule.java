package dq.griffin.rule;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.ConfigValue;
import dq.griffin.config.GriffinKeys;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.dsl.SparkSql;
import dq.result.Metrics;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Translates a completeness rule. A row is incomplete if an item is null, or as {@code error.confs} defines. */
final class CompletenessRule {
    private static final String RECORDS = "__incompleteRecords";

    private CompletenessRule() {}

    static void translate(GriffinRule rule) {
        Map<String, String> columns = GriffinRule.columns(rule.dsl().items());
        String rows = "SELECT " + GriffinRule.select(columns) + " FROM " + SparkSql.name(rule.source());
        List<GriffinKeys> errors = rule.keys.each("error.confs");
        String bad = (errors.isEmpty()
                        ? columns.keySet().stream().map(column -> SparkSql.name(column) + " IS NULL")
                        : errors.stream().map(CompletenessRule::error))
                .collect(joining(" OR "));
        RuleFileBuilder.Added added = rule.query("", rows);
        added.yaml().put("bad", bad);
        String total = rule.details.nameOf("total");
        String incomplete = rule.details.nameOf("incomplete");
        String complete = rule.details.nameOf("complete");
        rule.report(resultMetrics -> {
            Metrics counts = resultMetrics.of(added.name());
            return List.of(new Metrics()
                    .put(total, counts.count("total"))
                    .put(incomplete, counts.count("bad"))
                    .put(complete, counts.count("total") - counts.count("bad")));
        });
        rule.record(added.name(), RECORDS, UnaryOperator.identity());
        rule.ruleFile.namedTables.define(RECORDS, "SELECT * FROM (%s) items WHERE %s".formatted(rows, bad));
        rule.ruleFile.namedTables.define(
                rule.name,
                "SELECT n AS %s, m AS %s, n - m AS %s FROM (SELECT count(*) AS n, count(CASE WHEN %s THEN 1 END) AS m FROM (%s) items) counted"
                        .formatted(
                                SparkSql.name(total), SparkSql.name(incomplete), SparkSql.name(complete), bad, rows));
    }

    private static String error(GriffinKeys error) {
        String column = SparkSql.name(error.requireText("column.name").orElse(""));
        String type = error.requireText("type").orElse("enumeration");
        List<String> values = error.require("values").map(ConfigValue::someItems).orElse(List.of()).stream()
                .flatMap(value -> value.text().stream())
                .toList();
        if (GriffinKeys.kind(type).equals("regex")) {
            if (values.size() != 1) {
                throw new IllegalArgumentException("a regex in error.confs has one value");
            }
            return column + " RLIKE " + SparkSql.text(values.get(0));
        }
        if (!GriffinKeys.kind(type).equals("enumeration")) {
            throw new IllegalArgumentException(
                    "the type " + Words.quoted(type) + " is not supported in error.confs; use regex or enumeration");
        }
        return values.stream()
                .map(value -> column + (value.equals("hive_none") ? " IS NULL" : " = " + SparkSql.text(value)))
                .collect(joining(" OR "));
    }
}
