package dq.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.ColumnStats.Fact;
import dq.engine.Dialect;
import dq.engine.IdSet;
import dq.engine.NestedSql;
import dq.engine.PairFunction;
import dq.value.Canonical;
import dq.value.ColumnType;
import dq.value.Decimals;
import dq.value.StoredType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB's SQL dialect. DuckDB's casts are lenient ({@code '12.5'}, {@code '0x10'} and {@code '1_000'} all become
 * integers), so a regular expression decides what is cast. A cheap comparison first lets most values skip that match.
 */
final class DuckDbDialect implements Dialect {
    private static final String DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}";

    /** The ISO timestamps that DuckDB reads exactly as {@link TimeFormat} does. */
    private static final String UTC_TIMESTAMP =
            DATE + "[T ](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\\.[0-9]{1,6})?Z?";

    /** Decimals of up to this many digits are in the same order as the doubles nearest to them. */
    private static final int DOUBLE_DIGITS = 15;

    private final JavaFunctions functions;
    private final Column column;
    private final ColumnStats stats;

    DuckDbDialect(JavaFunctions functions, Column column) {
        this.functions = functions;
        this.column = column;
        stats = column.stats();
    }

    @Override
    public Dialect on(Column other) {
        return new DuckDbDialect(functions, other);
    }

    /** Returns the typed column that stands for this text, if it has one of these types. That saves parsing the text. */
    private Optional<String> original(String text, String types) {
        return Optional.ofNullable(column.original())
                .filter(original -> text.equals(column.sql()) && original.type().matches(types))
                .map(Column.Original::sql);
    }

    private boolean hasAtMost(int whole, int scale) {
        ColumnStats.Digits digits = stats.digits();
        return digits != null && digits.whole() <= whole && digits.scale() <= scale;
    }

    private boolean areTimestamps(TimeFormat format) {
        return stats.all(Fact.TIMESTAMP) && format.isDefault() && format.shape() != TimeFormat.Shape.DATE;
    }

    private boolean fitsDoubles() {
        return hasAtMost(DOUBLE_DIGITS - stats.scale(), stats.scale());
    }

    @Override
    public NestedSql nesting() {
        return DuckDbNestedSql.SQL;
    }

    @Override
    public String literal(@Nullable String value) {
        return value == null ? "NULL::VARCHAR" : quoted(value);
    }

    static String quoted(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        return value.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    @Override
    public String comparable(String text, @Nullable ColumnType type) {
        if (type == null) {
            return stats.all(Fact.CANONICAL) ? text : """
                    CASE WHEN NOT ends_with(%1$s, '0') THEN %1$s
                         WHEN %1$s = '-0' THEN '0'
                         WHEN NOT contains(%1$s, '.') THEN %1$s
                         WHEN NOT regexp_full_match(%1$s, '-?(0|[1-9][0-9]*)\\.[0-9]+') THEN %1$s
                         WHEN rtrim(%1$s, '0') = '-0.' THEN '0'
                         ELSE rtrim(rtrim(%1$s, '0'), '.') END""".formatted(text);
        }
        return switch (type.kind()) {
            case STRING -> text;
            case INT, BIGINT -> ifFits(text, type, integer(text) + "::VARCHAR");
            case DOUBLE -> """
        coalesce((%s + 0.0)::VARCHAR,
                 CASE WHEN lower(%2$s) IN ('nan', 'inf', '-inf', 'infinity', '-infinity') THEN %3$s ELSE %2$s END)""".formatted(number(text), text, canonical(text, StoredType.Scalar.DOUBLE));
            case BOOLEAN ->
                "CASE WHEN lower(%1$s) IN ('%2$s') THEN 'true' WHEN lower(%1$s) IN ('%3$s') THEN 'false' ELSE %1$s END"
                        .formatted(text, String.join("', '", Canonical.TRUE), String.join("', '", Canonical.FALSE));
            case JSON -> canonical(text, StoredType.Scalar.JSON);
            case STORED -> byStoredType(text, ((ColumnType.Stored) type).type());
            case DECIMAL -> ifFits(text, type, """
                    CASE WHEN regexp_matches(%1$s, '[1-9]')
                         THEN regexp_replace(%1$s, '^(?:\\+|(-))?0*([0-9]*)(?:(\\.[0-9]*[1-9])0*|\\.0*)?$', '\\1\\2\\3')
                         WHEN %1$s IS NOT NULL THEN '0' END""".formatted(text));
            // The prefixes keep an instant distinct from a text that happens to have the same digits.
            case TIME ->
                "coalesce('i' || %s, 't' || %s)".formatted(instant(text, ((ColumnType.Time) type).format()), text);
        };
    }

    /** Respells a value by its stored type. For common types, a cheap test lets most values skip the Java call. */
    private String byStoredType(String text, StoredType type) {
        String respelled = canonical(text, type);
        if (type == StoredType.Scalar.NUMBER) {
            return stats.plain()
                    ? comparable(text, null)
                    : "CASE WHEN contains(%1$s, 'e') OR contains(%1$s, 'E') THEN %2$s ELSE %3$s END"
                            .formatted(text, respelled, comparable(text, null));
        }
        String test = type == StoredType.Scalar.CHAR
                ? "ends_with(%s, ' ')"
                : type == StoredType.Scalar.BINARY ? "starts_with(%s, '\\x')" : "%s IS NOT NULL";
        return "CASE WHEN %s THEN %s ELSE %s END".formatted(test.formatted(text), respelled, text);
    }

    private String canonical(String text, StoredType type) {
        return "dq_canonical(%s, %s)".formatted(text, functions.numberOf(type));
    }

    private String ifFits(String text, ColumnType type, String form) {
        return "CASE WHEN %s THEN %s ELSE %s END".formatted(fits(text, type), form, text);
    }

    @Override
    public String fits(String text, ColumnType type) {
        return switch (type.kind()) {
            case STRING, STORED -> "true";
            case JSON -> "dq_is_json(" + text + ")";
            case INT ->
                hasAtMost(9, 0)
                        ? "true"
                        : "coalesce(%s BETWEEN -2147483648 AND 2147483647, false)".formatted(integer(text));
            case BIGINT -> "(" + integer(text) + " IS NOT NULL)";
            case DOUBLE -> "(" + number(text) + " IS NOT NULL)";
            case BOOLEAN ->
                stats.digits() != null
                        ? "false"
                        : "CASE WHEN strlen(%1$s) IN (4, 5) AND %1$s >= 'F' THEN lower(%1$s) IN ('true', 'false') ELSE false END"
                                .formatted(text);
            case DECIMAL -> fitsDecimal(text, (ColumnType.Decimal) type);
            case TIME ->
                areTimestamps(((ColumnType.Time) type).format())
                        ? "true"
                        : "(" + instant(text, ((ColumnType.Time) type).format()) + " IS NOT NULL)";
        };
    }

    private String fitsDecimal(String text, ColumnType.Decimal type) {
        if (hasAtMost(type.precision() - type.scale(), type.scale())) {
            return "true";
        }
        String digits =
                "[+-]?0*[0-9]{0,%s}(?:\\.[0-9]{0,%s}0*)?".formatted(type.precision() - type.scale(), type.scale());
        return "(%s AND regexp_matches(%s, '[0-9]'))".formatted(matches(text, digits), text);
    }

    @Override
    public String blank(String text) {
        return stats.all(Fact.VISIBLE)
                ? "false"
                : "CASE WHEN %1$s >= '!' AND %1$s < '~' THEN false ELSE %2$s END"
                        .formatted(text, matches(text, "[\\s\\x0B\\x85\\p{Z}]*"));
    }

    @Override
    public String matches(String text, String pattern) {
        return "regexp_full_match(" + text + ", " + literal(pattern) + ")";
    }

    @Override
    public String integer(String text) {
        if (stats.scale() > 0) {
            return original(text, "DECIMAL.*").isPresent()
                    ? Dialect.nullOf("BIGINT")
                    : "(CASE WHEN NOT contains(%1$s, '.') THEN %1$s::BIGINT END)".formatted(text);
        }
        return ifNumeric(text, "BIGINT", "[+-]?[0-9]+", "try_cast(" + text + " AS BIGINT)");
    }

    @Override
    public String longInteger(String text) {
        return "try_cast(" + text + " AS BIGNUM)";
    }

    @Override
    public String number(String text) {
        return ifNumeric(
                text,
                "DOUBLE",
                Decimals.NUMBER,
                "nullif(nullif(try_cast(%s AS DOUBLE), 'inf'::DOUBLE), '-inf'::DOUBLE)".formatted(text));
    }

    @Override
    public String decimal(String text, int scale) {
        return Dialect.super.decimal(original(text, "DECIMAL.*").orElse(text), scale);
    }

    /** Converts a text that matches the pattern. Signs, the point and digits sort before ':', a cheap first test. */
    private String ifNumeric(String text, String type, String pattern, String value) {
        if (stats.plain()) {
            // DuckDB may round a longer DECIMAL to another double than it does the same digits in a text.
            String exact = original(text, fitsDoubles() ? ".*" : ".*INT.*").orElse(text);
            return stats.all(Fact.WORD) ? Dialect.nullOf(type) : "CAST(%s AS %s)".formatted(exact, type);
        }
        return "(CASE WHEN %s >= ':' THEN NULL WHEN %s THEN %s END)".formatted(text, matches(text, pattern), value);
    }

    @Override
    public String instant(String text, TimeFormat format) {
        String exact = "dq_instant(%s, %s)".formatted(text, functions.numberOf(format));
        if (!format.isDefault()) {
            return exact;
        }
        if (stats.plain()) {
            return Dialect.nullOf("HUGEINT");
        }
        if (areTimestamps(format)) {
            return "(epoch_us(CAST(%s AS TIMESTAMP))::HUGEINT * 1000)".formatted(text);
        }
        Optional<String> typed = original(
                text,
                format.shape() == TimeFormat.Shape.DATE
                        ? "DATE"
                        : format.shape() == TimeFormat.Shape.TIMESTAMP ? "TIMESTAMP" : "DATE|TIMESTAMP");
        if (typed.isPresent()) {
            // The text of any other year is not ISO 8601.
            return "(CASE WHEN %1$s >= '0001-01-01' AND %1$s < '10000-01-01' THEN epoch_us(%1$s)::HUGEINT * 1000 END)"
                    .formatted(typed.get());
        }
        String common = switch (format.shape()) {
            case DATE -> DATE;
            case TIMESTAMP -> UTC_TIMESTAMP;
            case EITHER -> DATE + "|" + UTC_TIMESTAMP;
        };
        return """
                (CASE WHEN strlen(%1$s) < 10 OR %1$s >= ':' THEN NULL
                      WHEN %2$s THEN epoch_us(try_cast(%1$s AS TIMESTAMP))::HUGEINT * 1000
                      WHEN %3$s THEN %4$s END)""".formatted(text, matches(text, common), matches(text, DATE + "[Tt ].*"), exact);
    }

    /** Compares as doubles first. Rounding to a double keeps the order, so only a tie needs the exact digits. */
    @Override
    public String compare(String text, BigDecimal bound) {
        if (fitsDoubles() && bound.toPlainString().length() <= DOUBLE_DIGITS) {
            return "sign(%s - %s::DOUBLE)".formatted(number(text), literal(bound.toPlainString()));
        }
        return """
                CASE WHEN %1$s = %2$s THEN 0
                     ELSE CASE sign(%3$s - %2$s::DOUBLE) WHEN 1 THEN 1 WHEN -1 THEN -1
                               WHEN 0 THEN dq_compare(%1$s, %2$s) END END""".formatted(text, literal(bound.toPlainString()), number(text));
    }

    /** Compares as doubles, and uses exact digits only if the distance is within rounding error of the tolerance. */
    @Override
    public String within(String text, String otherText, BigDecimal tolerance) {
        return """
                CASE WHEN %3$s IS NULL OR %4$s IS NULL THEN false
                     WHEN abs(abs(%1$s::DOUBLE - %2$s::DOUBLE) - %5$s::DOUBLE) > 1e-12 * (abs(%1$s::DOUBLE) + abs(%2$s::DOUBLE))
                     THEN abs(%1$s::DOUBLE - %2$s::DOUBLE) < %5$s::DOUBLE
                     ELSE dq_within(%1$s, %2$s, %5$s) END""".formatted(text, otherText, number(text), number(otherText), literal(tolerance.toPlainString()));
    }

    @Override
    public String apply(PairFunction function, String text, String otherText) {
        return "dq_apply(coalesce(%s, '%4$s'), coalesce(%s, '%4$s'), %s)"
                .formatted(text, otherText, functions.numberOf(function), JavaFunctions.NULL);
    }

    @Override
    public String hash(List<String> expressions) {
        return "hash(" + String.join(", ", expressions) + ")";
    }

    @Override
    public String ids(IdSet ids) {
        return "SELECT unnest(range(run[1]::BIGINT, run[2]::BIGINT)) AS id FROM (SELECT string_split(unnest(string_split('%s', ',')), '-') AS run)"
                .formatted(ids);
    }

    @Override
    public String anyElement(String list, UnaryOperator<String> condition) {
        return "len(list_filter(%s, lambda element: %s)) > 0".formatted(list, condition.apply("element"));
    }

    @Override
    public String listText(String list) {
        return "to_json(" + list + ")::VARCHAR";
    }

    @Override
    public List<String> least(String text, int count) {
        return elements("min(" + text + ", " + count + ")", count);
    }

    @Override
    public List<String> quantiles(String number, List<Double> shares) {
        return elements("quantile_cont(" + number + ", " + shares + "::DOUBLE[])", shares.size());
    }

    @Override
    public List<String> estimatedQuantiles(String number, List<Double> shares) {
        return elements("approx_quantile(" + number + ", " + shares + "::FLOAT[])", shares.size());
    }

    /** Returns an expression for each element. Repeating the aggregate is free, as DuckDB computes it only once. */
    private static List<String> elements(String list, int size) {
        return IntStream.rangeClosed(1, size)
                .mapToObj(i -> "(" + list + ")[" + i + "]")
                .toList();
    }

    @Override
    public String commonest(String frequencies, List<String> groups, int most) {
        String prefix = groups.stream().map(group -> group + ", ").collect(joining());
        return """
                SELECT %1$s kinds, best.label, best.n
                FROM (SELECT %1$s count(*) AS kinds, unnest(min({rank: -n, label: label, n: n}, %2$s)) AS best
                      FROM (%3$s) GROUP BY %4$s)""".formatted(prefix, most, frequencies, groups.isEmpty() ? "()" : String.join(", ", groups));
    }
}
