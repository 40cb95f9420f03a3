package dq.spark;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Pattern;
import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.ColumnStats.Fact;
import dq.engine.Dialect;
import dq.engine.IdSet;
import dq.engine.NestedSql;
import dq.engine.PairFunction;
import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Spark's SQL dialect. It parses values with {@link StrictParsing}, unless column statistics make that needless. */
final class SparkDialect implements Dialect {
    /** The maximum number of ids in one generated array. */
    private static final int IDS_AT_ONCE = 1 << 16;

    private final Udfs udfs;
    private final ColumnStats stats;

    SparkDialect(Udfs udfs, ColumnStats stats) {
        this.udfs = udfs;
        this.stats = stats;
    }

    @Override
    public Dialect on(Column column) {
        return new SparkDialect(udfs, column.stats());
    }

    @Override
    public NestedSql nesting() {
        return new SparkNestedSql(udfs);
    }

    @Override
    public String literal(@Nullable String value) {
        return value == null
                ? Dialect.nullOf("STRING")
                : "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    @Override
    public String comparable(String text, @Nullable ColumnType type) {
        if (type == null) {
            return stats.all(Fact.CANONICAL)
                    ? text
                    : udfs.ofText(List.of("form"), DataTypes.StringType, StrictParsing::form, text);
        }
        return type == ColumnType.Simple.STRING
                ? text
                : udfs.ofText(
                        List.of("form", type), DataTypes.StringType, value -> StrictParsing.form(value, type), text);
    }

    @Override
    public String fits(String text, ColumnType type) {
        return type == ColumnType.Simple.STRING
                ? "true"
                : "coalesce(%s, false)"
                        .formatted(udfs.ofText(
                                List.of("fits", type),
                                DataTypes.BooleanType,
                                value -> StrictParsing.read(value, type) != null,
                                text));
    }

    @Override
    public String blank(String text) {
        return "CASE WHEN %1$s >= '!' AND %1$s < '~' THEN false ELSE %2$s END"
                .formatted(text, udfs.ofText(List.of("blank"), DataTypes.BooleanType, StrictParsing::blank, text));
    }

    @Override
    public String matches(String text, String pattern) {
        Pattern compiled = Pattern.compile(pattern);
        return udfs.ofText(List.of("matches", pattern), DataTypes.BooleanType, compiled::matches, text);
    }

    @Override
    public String integer(String text) {
        if (stats.scale() > 0) {
            return "(CASE WHEN NOT contains(%1$s, '.') THEN CAST(%1$s AS BIGINT) END)".formatted(text);
        }
        return stats.plain()
                ? plainly(text, "BIGINT")
                : udfs.ofText(List.of("integer"), DataTypes.LongType, StrictParsing::integer, text);
    }

    @Override
    public String number(String text) {
        return stats.plain()
                ? plainly(text, "DOUBLE")
                : udfs.ofText(List.of("number"), DataTypes.DoubleType, StrictParsing::number, text);
    }

    private String plainly(String text, String type) {
        return stats.all(Fact.WORD) ? Dialect.nullOf(type) : "CAST(%s AS %s)".formatted(text, type);
    }

    @Override
    public String longInteger(String text) {
        return text;
    }

    @Override
    public String ofLongIntegers(String function, String integer) {
        return udfs.ofLongIntegers(function, integer) + " FILTER (WHERE " + integer + " IS NOT NULL)";
    }

    @Override
    public String sumOfIntegers(String integer) {
        return "sum(CAST(" + integer + " AS DECIMAL(28, 0)))";
    }

    @Override
    public String instant(String text, TimeFormat format) {
        return stats.plain() && format.isDefault()
                ? Dialect.nullOf("DECIMAL(28, 0)")
                : udfs.ofText(
                        List.of("instant", format),
                        DataTypes.createDecimalType(28, 0),
                        value -> StrictParsing.nanos(value, format),
                        text);
    }

    @Override
    public String compare(String text, BigDecimal bound) {
        return udfs.ofText(
                List.of("compare", bound), DataTypes.IntegerType, value -> StrictParsing.compare(value, bound), text);
    }

    @Override
    public String within(String text, String otherText, BigDecimal tolerance) {
        return udfs.within(text, otherText, tolerance);
    }

    @Override
    public String apply(PairFunction function, String text, String otherText) {
        return udfs.ofPair(function, text, otherText);
    }

    @Override
    public String hash(List<String> expressions) {
        return "xxhash64(" + String.join(", ", expressions) + ")";
    }

    @Override
    public String ids(IdSet ids) {
        return """
                SELECT explode(sequence(head, least(head + %2$s - 1, tail))) AS id
                FROM (SELECT explode(sequence(least, tail, %2$sL)) AS head, tail
                      FROM (SELECT bigint(split(run, '-')[0]) AS least, bigint(split(run, '-')[1]) - 1 AS tail
                            FROM (SELECT explode(split('%1$s', ',')) AS run)))""".formatted(ids, IDS_AT_ONCE);
    }

    @Override
    public String anyElement(String list, UnaryOperator<String> condition) {
        return "exists(%s, element -> coalesce(%s, false))".formatted(list, condition.apply("element"));
    }

    @Override
    public String listText(String list) {
        return udfs.ofAny(List.of("json"), DataTypes.StringType, SparkValueTexts::json, list);
    }

    @Override
    public List<String> quantiles(String number, List<Double> shares) {
        return elements("percentile", number, shares);
    }

    @Override
    public List<String> estimatedQuantiles(String number, List<Double> shares) {
        return elements("percentile_approx", number, shares);
    }

    /** Returns one expression per quantile. All repeat the same aggregate, which Spark computes only once. */
    private static List<String> elements(String function, String number, List<Double> shares) {
        String list = shares.stream()
                .map(share -> share + "D")
                .collect(joining(", ", function + "(" + number + ", array(", "))"));
        return IntStream.range(0, shares.size())
                .mapToObj(i -> list + "[" + i + "]")
                .toList();
    }

    /** Uses a rank with a limit, which Spark applies in each task, so no executor sorts all of a group's values. */
    @Override
    public String commonest(String frequencies, List<String> groups, int most) {
        return """
                SELECT %1$s kinds, label, n
                FROM (SELECT *, row_number() OVER (%2$s ORDER BY n DESC, label) AS place FROM (%3$s)) s
                JOIN (SELECT %4$s count(*) AS kinds FROM (%3$s) %5$s) t ON place <= %6$s%7$s
                WHERE place <= %6$s""".formatted(
                        each(groups, "s.%s, "),
                        groups.isEmpty() ? "" : "PARTITION BY " + String.join(", ", groups),
                        frequencies,
                        each(groups, "%s, "),
                        groups.isEmpty() ? "" : "GROUP BY " + String.join(", ", groups),
                        most,
                        each(groups, " AND s.%1$s <=> t.%1$s"));
    }

    private static String each(List<String> names, String template) {
        return names.stream().map(template::formatted).collect(joining());
    }
}
