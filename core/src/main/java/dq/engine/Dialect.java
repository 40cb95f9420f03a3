package dq.engine;

import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Builds the SQL that differs between engines. Each method describes what the SQL that it returns computes. A parameter
 * named {@code text} is a SQL expression for a value's text, and may be evaluated more than once.
 */
public interface Dialect {
    /** Matches what {@link #nullOf} returns. */
    Pattern NULL = Pattern.compile("CAST\\(NULL AS \\w+(\\([\\d, ]+\\))?\\)");

    /** Returns a dialect for this column only, which may omit checks that the column's statistics make needless. */
    default Dialect on(Column column) {
        return this;
    }

    /** Returns a null of a type. A conversion that no value of the column can pass should return this. */
    static String nullOf(String type) {
        return "CAST(NULL AS " + type + ")";
    }

    /** Returns whether an expression is {@link #nullOf} or a column that is absent, so that a query can leave it out. */
    static boolean isNull(String expression) {
        return expression.equals(Table.NOTHING) || NULL.matcher(expression).matches();
    }

    NestedSql nesting();

    /** Returns a string literal, or a NULL of the string type. */
    String literal(@Nullable String value);

    /** Converts a value to a string that is the same for equal values, and null only if the value is null. */
    String comparable(String text, @Nullable ColumnType type);

    /** Tests strictly whether a non-null value is valid for the type. */
    String fits(String text, ColumnType type);

    /** Tests whether a non-null value is empty or white space. */
    String blank(String text);

    /** Tests whether the whole value matches a pattern in RE2's syntax. */
    String matches(String text, String pattern);

    /** Converts digits with an optional sign to a BIGINT. Any other value, or one out of range, gives null. */
    String integer(String text);

    /** Converts digits with an optional sign, of any length, to the form that {@link #ofLongIntegers} takes. */
    String longInteger(String text);

    /** Computes the exact {@code min}, {@code max} or {@code sum} of {@link #longInteger} values. */
    default String ofLongIntegers(String function, String integer) {
        return function + "(" + integer + ")";
    }

    /** Sums BIGINT values. The sum may be outside the range of a BIGINT. */
    default String sumOfIntegers(String integer) {
        return "sum(" + integer + ")";
    }

    /** Converts a finite decimal number to a DOUBLE. Any other value gives null. */
    String number(String text);

    /** Converts a number to a DECIMAL with this scale. The column's {@link ColumnStats#digits} must allow that. */
    default String decimal(String text, int scale) {
        return "CAST(%s AS DECIMAL(%s, %s))".formatted(text, ColumnStats.Digits.MAX_PRECISION, scale);
    }

    /** Converts a time in the format to nanoseconds since the epoch. Any other value gives null. */
    String instant(String text, TimeFormat format);

    /** Compares a value exactly with the bound: -1 if below, 0 if equal, 1 if above, and null if not a number. */
    String compare(String text, BigDecimal bound);

    /** Tests exactly whether both values are numbers that differ by at most the tolerance. It is never null. */
    String within(String text, String otherText, BigDecimal tolerance);

    /** Calls a Java function, also for nulls. That is slow beside the engine's own functions. */
    String apply(PairFunction function, String text, String otherText);

    /** Computes one 64-bit hash of all the expressions. */
    String hash(List<String> expressions);

    /** Returns a query that lists the ids in a column named {@code id}. The set must not be empty. */
    String ids(IdSet ids);

    /** Tests whether the condition holds for any element of a list. */
    String anyElement(String list, UnaryOperator<String> condition);

    /** Converts a list of strings to JSON. */
    String listText(String list);

    /** Returns an aggregate for each of the first so many texts in order, or none if the engine would have to sort. */
    default List<String> least(String text, int count) {
        return List.of();
    }

    /** Returns an aggregate for each given quantile of a DOUBLE or BIGINT, interpolated between neighbouring values. */
    List<String> quantiles(String number, List<Double> shares);

    /** Like {@link #quantiles}, but estimated in constant memory, and only of a DOUBLE. */
    List<String> estimatedQuantiles(String number, List<Double> shares);

    /**
     * Returns a query for the most common values of each group. Ties are broken by the values' text.
     *
     * @param frequencies a query that gives the group's columns, {@code label} and {@code n} for each value
     * @return a query that gives the group's columns, its number of values, and a common value's label and n
     */
    String commonest(String frequencies, List<String> groups, int most);
}
