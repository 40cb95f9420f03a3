package dq.griffin.config;

import dq.Spelling;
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

/** A data source on its way to becoming an entry of {@code sources}. Its connector and its rules fill it in. */
public final class GriffinSource {
    public final String name;
    public final YamlBuilder yaml;

    /** The declared columns with Spark's names for their types; empty if nothing declares them. */
    public final Map<String, String> schema = new LinkedHashMap<>();

    /** The format that it is read in. */
    public String format = "";

    /** Whether all its columns are strings if it has no schema. */
    boolean allStrings;

    /** The text that stands for null in a CSV. */
    @Nullable
    String nullValue;

    /** Where a topic's consumer would begin; null unless it is a topic. */
    public @Nullable String start;

    private final List<String> steps = new ArrayList<>();

    public GriffinSource(String name, YamlBuilder yaml) {
        this.name = name;
        this.yaml = yaml;
    }

    /** Adds a query over {@code this}. */
    void prepare(String query) {
        steps.add(UdfRewriter.expand(query));
        yaml.putTexts("prepare", List.copyOf(steps));
    }

    /**
     * Whether a column of this source is known to have another type than that of the other. Griffin then compares
     * the two as strings, where dq would give both one type.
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

    /** Whether its rows are texts, in the one column {@code value}, that could as well be read as JSON. */
    public boolean isText() {
        return format.equals("text") && steps.isEmpty();
    }

    public void readAs(String other) {
        format = other;
        yaml.put("format", other);
    }

    /** Passes the rows through SQL, after which a value that does not fit its declared type is null for every measure. */
    public void nullMisfits() {
        if (steps.isEmpty() && schema.values().stream().anyMatch(type -> !type.equals("string"))) {
            prepare("SELECT " + SparkSql.names(List.copyOf(schema.keySet())) + " FROM this");
        }
    }

    /** A record as Griffin writes it: declared numbers and booleans without quotes, and nulls left out. */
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
