package dq.measure;

import static java.util.stream.Collectors.joining;

import dq.engine.Dialect;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds SQL lists and conditions for queries over any number of columns. */
public final class SqlLists {
    /** Beyond this many terms, the time to plan an OR or a GROUP BY, which grows as their square, begins to matter. */
    private static final int MANY = 128;

    private SqlLists() {}

    /** Returns numbered names, such as {@code k0, k1}. */
    public static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    /** Gives each expression a numbered alias, as in {@code a AS k0, b AS k1}. */
    public static List<String> aliased(List<String> expressions, String prefix) {
        return IntStream.range(0, expressions.size())
                .mapToObj(i -> expressions.get(i) + " AS " + prefix + i)
                .toList();
    }

    public static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    public static String list(List<String> items) {
        return String.join(", ", items);
    }

    /** Returns the items with a comma before each, ready to be appended to a list. */
    public static String more(List<String> items) {
        return items.stream().map(item -> ", " + item).collect(joining());
    }

    public static String all(List<String> conditions) {
        return conditions.isEmpty() ? "true" : grouped(String.join(" AND ", conditions));
    }

    /** Returns a condition that is true if any of them is. It may be false where OR would give null. */
    public static String any(List<String> conditions) {
        List<String> possible = conditions.stream()
                .filter(condition -> !condition.equals("false"))
                .toList();
        if (possible.size() > MANY) {
            return "greatest(" + list(possible) + ")";
        }
        return possible.isEmpty() ? "false" : grouped(String.join(" OR ", possible));
    }

    /** Returns expressions that group rows as these texts do: the texts themselves, or one list of them. */
    public static List<String> groupKey(List<String> texts, Dialect dialect) {
        return texts.size() > MANY ? List.of(dialect.nesting().list(texts)) : texts;
    }

    /** Puts a condition in parentheses, unless it is one name. Spark reads {@code WHERE (name)} as a table's alias. */
    private static String grouped(String condition) {
        return condition.matches("\\w+") ? condition : "(" + condition + ")";
    }

    /** Returns a condition that relations {@code s} and {@code t} agree in these columns, with null equal to null. */
    public static String same(List<String> columns) {
        return all(columns.stream()
                .map(column -> "s.%1$s IS NOT DISTINCT FROM t.%1$s".formatted(column))
                .toList());
    }

    public static String countIf(String condition) {
        return "count(CASE WHEN " + condition + " THEN 1 END)";
    }
}
