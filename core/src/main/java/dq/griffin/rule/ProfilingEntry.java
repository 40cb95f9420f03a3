package dq.griffin.rule;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Location;
import dq.griffin.config.ConnectorTranslator;
import dq.griffin.config.GriffinKeys;
import dq.griffin.config.GriffinSource;
import dq.griffin.config.RuleFileBuilder;
import dq.griffin.dsl.SparkSql;
import dq.result.Metric;
import dq.result.Metrics;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Translates a profiling entry of {@code measures}. A source with a schema is profiled in SQL, which sees values as
 * Spark does: lengths are those of the parsed value, not of the original text. Other sources use dq's own profiling.
 */
final class ProfilingEntry {
    private final GriffinSource source;
    private final List<String> columns;
    private final int scale;
    private final String distinct;

    ProfilingEntry(GriffinKeys config, GriffinSource source, Consumer<String> warnings) {
        this.source = source;
        List<String> named = config.text("expr").map(ConnectorTranslator::split).orElse(List.of());
        columns = source.schema.isEmpty() ? named : declared(named, source);
        scale = config.get("round.scale").flatMap(ConfigValue::count).orElse(3);
        distinct = config.flag("approx.distinct.count", true) ? "approx_distinct_count" : "distinct_count";
        if (scale > 100) {
            throw new IllegalArgumentException("round.scale is 100 at most");
        }
        if (!config.text("dataset.sample").orElse("1").matches("1(\\.0*)?")) {
            warnings.accept(config.location().says("dataset.sample has no effect: every row is profiled"));
        }
    }

    private static List<String> declared(List<String> named, GriffinSource source) {
        List<String> wanted = named.stream().map(Spelling::fold).toList();
        for (String column : wanted) {
            if (!source.schema.containsKey(column)) {
                throw new IllegalArgumentException(source.name + " has no column " + Words.quoted(column)
                        + Spelling.hint(column, source.schema.keySet()));
            }
        }
        return source.schema.keySet().stream()
                .filter(column -> wanted.isEmpty() || wanted.contains(column))
                .toList();
    }

    RuleFileBuilder.Added addTo(RuleFileBuilder ruleFile, String name, Location location) {
        if (source.schema.isEmpty()) {
            RuleFileBuilder.Added added = ruleFile.measure(name, "profiling", location);
            added.yaml().put("source", source.name).put("exact", "true");
            if (!columns.isEmpty()) {
                added.yaml().putTexts("columns", columns);
            }
            return added;
        }
        String table = SparkSql.name(source.name);
        String means = columns.stream()
                .filter(this::isNumeric)
                .map(column -> "avg(CAST(%s AS double)) AS %s".formatted(SparkSql.name(column), mean(column)))
                .collect(joining(", "));
        String from = means.isEmpty()
                ? table
                : "%1$s CROSS JOIN (SELECT %2$s FROM %1$s) %3$s"
                        .formatted(table, means, SparkSql.name(SparkSql.HELPER + "means"));
        return ruleFile.query(
                name,
                columns.stream()
                        .map(this::aggregates)
                        .collect(joining(",\n", "SELECT count(*) AS total,\n", "\nFROM " + from)),
                location);
    }

    private boolean isNumeric(String column) {
        return SparkSql.isNumeric(source.schema.getOrDefault(column, ""));
    }

    private static String mean(String column) {
        return SparkSql.name(SparkSql.HELPER + column);
    }

    /** Returns the SQL aggregates for a column, each named as dq's own profiling would name it. */
    private String aggregates(String column) {
        String value = SparkSql.name(column);
        String length = "length(CAST(" + value + " AS string))";
        Map<String, String> items = new LinkedHashMap<>();
        BiFunction<String, String, String> of = (function, argument) -> function + "(" + argument + ")";
        items.put("nulls", "count(*) - count(" + value + ")");
        items.put("distinct", "count(DISTINCT " + value + ")");
        items.put("minLength", of.apply("min", length));
        items.put("maxLength", of.apply("max", length));
        items.put("avgLength", of.apply("avg", length));
        if (isNumeric(column)) {
            items.put("mean", of.apply("avg", value));
            Stream.of("min", "max", "stddev", "variance").forEach(name -> items.put(name, of.apply(name, value)));
            // Subtract the mean first, because raising large values to a power would lose their differences.
            items.put(
                    "kurtosis",
                    "CASE WHEN min(%1$s) < max(%1$s) THEN avg(pow(%1$s - %2$s, 4)) / pow(avg(pow(%1$s - %2$s, 2)), 2) - 3 END"
                            .formatted(value, mean(column)));
        }
        return items.entrySet().stream()
                .map(item -> item.getValue() + " AS " + SparkSql.name(path(column, item.getKey())))
                .collect(joining(", "));
    }

    private static String path(String column, String metric) {
        return "columns." + column + "." + metric;
    }

    Metric metrics(Metrics found) {
        Collection<String> profiled =
                source.schema.isEmpty() ? found.nested("columns").entries().keySet() : columns;
        return new Metric.Series(profiled.stream()
                .filter(column -> !column.equals(SparkSql.TMST))
                .<Metric>map(column -> new Metrics().put(column, metrics(found, column)))
                .toList());
    }

    private Metrics metrics(Metrics found, String column) {
        String type = type(found, column);
        Function<String, Optional<BigDecimal>> any = metric -> found.find(path(column, metric))
                .filter(Metric.Amount.class::isInstance)
                .map(amount -> ((Metric.Amount) amount).value());
        Function<String, Optional<BigDecimal>> numeric =
                metric -> any.apply(metric).filter(value -> SparkSql.isNumeric(type));
        Function<BigDecimal, String> rounded = value -> fraction(value.setScale(scale, RoundingMode.HALF_EVEN));
        Map<String, Optional<String>> texts = new LinkedHashMap<>();
        texts.put("data_type", Optional.of(type));
        texts.put("total", Optional.of(String.valueOf(found.count("total"))));
        texts.put("min_col_len", any.apply("minLength").map(BigDecimal::toPlainString));
        texts.put("max_col_len", any.apply("maxLength").map(BigDecimal::toPlainString));
        texts.put("avg_col_len", any.apply("avgLength").map(ProfilingEntry::fraction));
        texts.put("min", numeric.apply("min").map(value -> as(type, value)));
        texts.put("max", numeric.apply("max").map(value -> as(type, value)));
        texts.put("avg", numeric.apply("mean").map(rounded));
        texts.put("std_dev", numeric.apply("stddev").map(rounded));
        texts.put("variance", numeric.apply("variance").map(rounded));
        texts.put("kurtosis", numeric.apply("kurtosis").map(rounded));
        texts.put(distinct, any.apply("distinct").map(BigDecimal::toPlainString));
        texts.put("null_count", any.apply("nulls").map(BigDecimal::toPlainString));
        Metrics metrics = new Metrics();
        texts.forEach((name, text) -> metrics.put(name, Metric.of(text.orElse(null))));
        return metrics;
    }

    /** Returns the column's type as Spark sees it. In JSON, Spark infers only bigint integers, and no times. */
    private String type(Metrics found, String column) {
        String type = source.schema.getOrDefault(
                column,
                found.find(path(column, "type"))
                        .filter(Metric.Text.class::isInstance)
                        .map(Metric::toString)
                        .orElse("string"));
        if (!source.schema.isEmpty() || !source.format.equals("json")) {
            return type;
        }
        return type.equals("int") ? "bigint" : type.equals("date") || type.equals("timestamp") ? "string" : type;
    }

    private static String as(String type, BigDecimal value) {
        if (type.equals("double") || type.equals("float")) {
            return type.equals("double") ? fraction(value) : Float.toString(value.floatValue());
        }
        int places = type.contains(",") ? Integer.parseInt(type.replaceAll(".*,|\\)", "")) : 0;
        return value.setScale(Math.max(places, value.scale()), RoundingMode.UNNECESSARY)
                .toPlainString();
    }

    private static String fraction(BigDecimal value) {
        return Double.toString(value.doubleValue());
    }
}
