package dq.griffin.dsl;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import java.util.List;
import java.util.regex.Pattern;

/** Builds fragments of Spark SQL. All identifiers and strings that come from the user are quoted here. */
public final class SparkSql {
    /** The timestamp column that Griffin adds to every source. */
    public static final String TMST = "__tmst";

    /** The prefix of columns that a query needs only internally. They are left out of the records written. */
    public static final String HELPER = "__dq_";

    private static final Pattern TYPE = Pattern.compile(
            "string|boolean|byte|tinyint|short|smallint|int|integer|long|bigint|float|real|double|date|timestamp"
                    + "|(decimal|numeric|dec)(\\(\\d{1,2}(,\\d{1,2})?\\))?");

    private SparkSql() {}

    public static String name(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String names(List<String> names) {
        return names.stream().map(SparkSql::name).collect(joining(", "));
    }

    public static String text(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    /** Casts a value to a string, with null as the empty string, which is how Griffin's rules compare values. */
    public static String orEmpty(String value) {
        return "coalesce(CAST(" + value + " AS string), '')";
    }

    /**
     * Returns a type's name as Spark prints it.
     *
     * @throws IllegalArgumentException if the type is not a supported scalar type
     */
    public static String type(String given) {
        String name = Spelling.fold(given).replace(" ", "");
        if (!TYPE.matcher(name).matches()) {
            throw new IllegalArgumentException("the type " + Words.quoted(given) + " is not supported; use string,"
                    + " boolean, tinyint, smallint, int, bigint, float, double, decimal(p,s), date or timestamp");
        }
        return switch (name) {
            case "byte" -> "tinyint";
            case "short" -> "smallint";
            case "integer" -> "int";
            case "long" -> "bigint";
            case "real" -> "float";
            case "decimal", "numeric", "dec" -> "decimal(10,0)";
            default -> name.replaceFirst("^\\w+\\(", "decimal(").replaceFirst("\\((\\d+)\\)", "($1,0)");
        };
    }

    public static boolean isWhole(String type) {
        return type.endsWith("int");
    }

    public static boolean isNumeric(String type) {
        return isWhole(type) || type.equals("float") || type.equals("double") || type.startsWith("decimal");
    }
}
