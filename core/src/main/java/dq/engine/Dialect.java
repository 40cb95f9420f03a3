package dq.engine;

import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that differs between engines. A parameter named {@code text} is an expression of a value's text; it may be
 * evaluated more than once.
 */
public interface Dialect {
    /** A dialect for the values of this column alone, which may be spared what their content rules out. */
    default Dialect on(Column column) {
        return this;
    }

    NestedSql nesting();

    /** A string constant, or a null of the string type. */
    String literal(@Nullable String value);

    /** A string that is the same for equal values and null only for null. */
    String comparable(String text, @Nullable ColumnType type);

    /** Whether a value that is not null is one of the type, strictly. */
    String fits(String text, ColumnType type);

    /** Whether a value that is not null is empty or white space. */
    String blank(String text);

    /** Whether the whole value matches a pattern in RE2's syntax. */
    String matches(String text, String pattern);

    /** The value as a BIGINT if it is digits with an optional sign, and fits; else null. */
    String integer(String text);

    /** Digits with an optional sign, of any length, as {@link #ofLongIntegers} takes them. */
    String longInteger(String text);

    /** The aggregate {@code min}, {@code max} or {@code sum} of {@link #longInteger}s, exactly. */
    default String ofLongIntegers(String function, String integer) {
        return function + "(" + integer + ")";
    }

    /** The sum of BIGINTs, which may be past their range. */
    default String sumOfIntegers(String integer) {
        return "sum(" + integer + ")";
    }

    /** The value as a DOUBLE if it is a finite decimal number; else null. */
    String number(String text);

    /** The value as nanoseconds since the epoch if it is in the format; else null. */
    String instant(String text, TimeFormat format);

    /** -1, 0 or 1 as the value is below, at or above the bound, exactly; null if it is no number. */
    String compare(String text, BigDecimal bound);

    /** Whether both values are numbers at most that far apart, exactly; never null. */
    String within(String text, String otherText, BigDecimal tolerance);

    /** A 64-bit hash of the expressions together. */
    String hash(List<String> expressions);

    /** A query that gives each of the ids, of which there is at least one, as {@code id}. */
    String ids(IdSet ids);

    /** Whether the condition holds for any element of a list. */
    String anyElement(String list, UnaryOperator<String> condition);

    /** A list of strings as JSON. */
    String listText(String list);

    /** Aggregates for those quantiles of a DOUBLE, interpolated between neighbours. */
    List<String> quantiles(String number, List<Double> shares);

    /** Like {@link #quantiles}, but estimated in constant memory. */
    List<String> estimatedQuantiles(String number, List<Double> shares);

    /**
     * A query for the commonest values of each group, ties broken by their text.
     *
     * @param frequencies a query that gives the group's columns, {@code label} and {@code n} for each value
     * @return a query that gives the group's columns, its number of values, and a common value's label and n
     */
    String commonest(String frequencies, List<String> groups, int most);
}
