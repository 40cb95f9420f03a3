package dq.griffin.config;

import dq.Spelling;
import dq.config.YamlBuilder;
import dq.griffin.dsl.SparkSql;
import dq.griffin.dsl.UdfRewriter;
import dq.result.Metric;
import dq.result.Metrics;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Griffin data source that is being translated into an entry of {@code sources} by its connector and rules. */
public final class GriffinSource {
    public final String name;
    public final YamlBuilder yaml;

    /** The declared columns, with Spark's names for their types. It is empty if there is no schema. */
    public final Map<String, String> schema = new LinkedHashMap<>();

    /** The format that the source is read in. */
    public String format = "";

    /** Whether all columns are strings when there is no schema. */
    boolean allStrings;

    /** The text that stands for null in a CSV. */
    @Nullable
    String nullValue;

    /** Where to start reading a topic: "earliest" or "latest". It is null if the source is not a topic. */
    public @Nullable String start;

    private final List<String> steps = new ArrayList<>();

    public GriffinSource(String name, YamlBuilder yaml) {
        this.name = name;
        this.yaml = yaml;
    }

    /** Adds a {@code prepare} step, which is a query that reads the table {@code this}. */
    void prepare(String query) {
        steps.add(UdfRewriter.expand(query));
        yaml.putTexts("prepare", List.copyOf(steps));
    }

    /**
     * Returns whether a column of this source and a column of the other are known to differ in type. Griffin then
     * compares the two as strings, whereas dq would convert both to one type.
     */
    public boolean differs(String column, GriffinSource other, String otherColumn) {
        return type(column)
                .flatMap(own -> other.type(otherColumn)
                        .map(its -> !own.equals(its) && !(SparkSql.isWhole(own) && SparkSql.isWhole(its))))
                .orElse(false);
    }

    private Optional<String> type(String column) {
        return schema.isEmpty() && allStrings
                ? Optional.of("string")
                : Optional.ofNullable(schema.get(Spelling.fold(column)));
    }

    /** Returns whether the rows are still raw text in the column {@code value}, and so could be read as JSON. */
    public boolean isText() {
        return format.equals("text") && steps.isEmpty();
    }

    public void readAs(String other) {
        format = other;
        yaml.put("format", other);
    }

    /** Adds a SQL step if needed, so that every measure sees null for a value that does not fit its type. */
    public void nullInvalidValues() {
        if (steps.isEmpty() && schema.values().stream().anyMatch(type -> !type.equals("string"))) {
            prepare("SELECT " + SparkSql.names(List.copyOf(schema.keySet())) + " FROM this");
        }
    }

    /** Converts a record to Griffin's form, with declared numbers and booleans unquoted and nulls left out. */
    public Metrics typed(Metrics record) {
        Metrics typed = new Metrics();
        record.entries().forEach((column, value) -> {
            if (!(value instanceof Metric.Text text)) {
                typed.put(column, value);
            } else if (!text.value().equals(nullValue)) {
                typed.put(column, typed(text.value(), schema.getOrDefault(column, "string")));
            }
        });
        return typed;
    }

    private static Metric typed(String text, String type) {
        if (type.equals("boolean") && text.matches("(?i)true|false")) {
            return new Metric.Flag(Boolean.parseBoolean(text));
        }
        Optional<BigDecimal> number = SparkSql.isNumeric(type) ? Decimals.parse(text) : Optional.empty();
        return number.map(Metric::of).orElse(Metric.of(text));
    }
}
