package dq.griffin.rule;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.config.ConfigValue;
import dq.config.Location;
import dq.griffin.config.GriffinKeys;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.dsl.DslExpression;
import dq.griffin.dsl.DslParser;
import dq.griffin.dsl.SparkSql;
import dq.griffin.output.OutputFolder;
import dq.griffin.output.ResultMetrics;
import dq.result.Metrics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One rule of {@code evaluate.rule}, with the metrics and record files that it adds to the job's output. */
final class GriffinRule {
    final RuleFileBuilder ruleFile;
    final GriffinKeys keys;
    final GriffinKeys details;
    final OutputSpecs outputs;
    final String text;

    /** The name of the rule's output table. */
    final String name;

    final List<String> measures = new ArrayList<>();
    final List<Function<ResultMetrics, Metrics>> values = new ArrayList<>();
    final List<OutputFolder.Records> records = new ArrayList<>();

    GriffinRule(RuleFileBuilder ruleFile, GriffinKeys keys, String defaultName) {
        this.ruleFile = ruleFile;
        this.keys = keys;
        keys.accept("cache");
        details = keys.within("details");
        outputs = new OutputSpecs(keys);
        text = keys.requireText("rule").orElse("");
        name = keys.text("out.dataframe.name", "name").orElse(defaultName);
    }

    /** Returns the location that a message about the rule's SQL should point to. */
    Location location() {
        return keys.get("rule").map(ConfigValue::location).orElse(keys.location());
    }

    DslParser dsl() {
        return new DslParser(text, ruleFile.namedTables::has);
    }

    String source() {
        return ruleFile.namedTables.known(details.text("source").orElse(ruleFile.griffinSources.get(0).name));
    }

    /** Returns the target table that {@code details} names, or else the second data source. */
    Optional<String> target() {
        return details.text("target")
                .or(() -> ruleFile.griffinSources.stream().skip(1).findFirst().map(griffinSource -> griffinSource.name))
                .map(ruleFile.namedTables::known);
    }

    /** Returns the SQL of each item, keyed by the column name that Griffin gives it. */
    static Map<String, String> columns(List<DslExpression> items) {
        Map<String, String> columns = new LinkedHashMap<>();
        for (DslExpression item : items) {
            String column = item.firstName().orElse("alias_" + columns.size());
            if (item.sql().endsWith("*")) {
                throw new IllegalArgumentException("* is not supported in this rule; list the columns");
            }
            if (columns.put(column, item.sql()) != null) {
                throw twice(column);
            }
        }
        return columns;
    }

    static IllegalArgumentException twice(String column) {
        return new IllegalArgumentException(
                "two items of the rule are called " + Words.quoted(column) + "; name one with AS");
    }

    static String select(Map<String, String> columns) {
        return columns.entrySet().stream()
                .map(column -> column.getValue() + " AS " + SparkSql.name(column.getKey()))
                .collect(joining(", "));
    }

    RuleFileBuilder.Added measure(String type) {
        return noted(ruleFile.measure(name, type, location()));
    }

    /** Adds a {@code sql} measure that is named after the rule, plus the suffix. */
    RuleFileBuilder.Added query(String suffix, String query) {
        return noted(ruleFile.query(name + suffix, query, location()));
    }

    private RuleFileBuilder.Added noted(RuleFileBuilder.Added added) {
        measures.add(added.name());
        return added;
    }

    /** Reports these rows as metrics, in the form that the rule's {@code out} specifies. */
    void report(Function<ResultMetrics, List<Metrics>> rows) {
        String metric = outputs.name("metric", name);
        values.add(resultMetrics -> outputs.flatten.of(metric, rows.apply(resultMetrics)));
    }

    /** Reports a query's result as metrics, in the form that the rule's {@code out} specifies. */
    void reportQuery(String query) {
        String measure = query("", query).name();
        report(resultMetrics -> ruleFile.streaming
                ? resultMetrics.rows(measure).stream()
                        .map(GriffinRule::unstamped)
                        .toList()
                : resultMetrics.rows(measure));
    }

    private static Metrics unstamped(Metrics row) {
        Metrics rest = new Metrics();
        row.entries().entrySet().stream()
                .filter(entry -> !entry.getKey().equals(SparkSql.TMST))
                .forEach(entry -> rest.put(entry.getKey(), entry.getValue()));
        return rest;
    }

    /** Reports a query's result as metrics in the given form, ignoring the rule's {@code out}. */
    void reportQuery(String suffix, String query, OutputSpecs.Flatten flatten, String metric) {
        String measure = query(suffix, query).name();
        values.add(resultMetrics -> flatten.of(metric, resultMetrics.rows(measure)));
    }

    /** Writes a measure's bad records to the file that {@code out} names, or else to the default file. */
    void record(String measure, String defaultFile, UnaryOperator<Metrics> shape) {
        records.add(new OutputFolder.Records(measure, outputs.name("record", defaultFile), shape));
    }

    /** Writes all the rows of a query as records. */
    void recordQuery(String query, String defaultFile) {
        RuleFileBuilder.Added added = query("-records", query);
        added.yaml().put("bad", "true");
        record(added.name(), defaultFile, UnaryOperator.identity());
    }
}
