package dq.sql.function;

import static dq.sql.type.SqlType.Plain.STRING;

import dq.Json;
import dq.sql.type.SqlType;
import dq.sql.type.TextCasts;
import dq.sql.type.TypedExpr;
import dq.value.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Java functions that DuckDB calls where Spark's behaviour is Java's: regular expressions, time patterns, the text of a
 * double, and decimal rounding. Each takes and returns text, and returns null for a null argument.
 */
public enum JavaUdf {
    TO_INTEGER,
    TO_DOUBLE,
    TO_DECIMAL,
    TO_DAYS,
    TO_MICROS,
    TO_FLOAT,
    DECIMAL_TEXT,
    ROUND,
    MULTIPLY,
    DIVIDE,
    UPPER,
    LOWER,
    RLIKE,
    EXTRACT,
    EXTRACT_ALL,
    REPLACE,
    SPLIT,
    PARSE_TIME,
    FORMAT_TIME,
    FROM_UTC,
    TO_UTC,
    JSON_PATH,
    FROM_JSON;

    /** The name of the single function registered in DuckDB. Its first argument names the constant to call. */
    public static final String FUNCTION = "dq_spark";

    public static @Nullable String dispatch(List<String> arguments) {
        Object answer = valueOf(arguments.get(0)).apply(arguments.subList(1, arguments.size()));
        return answer == null ? null : answer instanceof BigDecimal exact ? exact.toPlainString() : answer.toString();
    }

    private @Nullable Object apply(List<String> in) {
        String text = in.get(0);
        return switch (this) {
            case TO_INTEGER -> TextCasts.toInteger(text);
            case TO_DOUBLE -> TextCasts.toDouble(text);
            case TO_DECIMAL -> TextCasts.toDecimal(text, Integer.parseInt(in.get(1)));
            case TO_DAYS -> TextCasts.toDays(text);
            case TO_MICROS -> TextCasts.toMicros(text);
            case TO_FLOAT -> TextCasts.toFloat(text);
            case DECIMAL_TEXT -> new BigDecimal(text).toString();
            case ROUND ->
                Decimals.parse(text)
                        .<Object>map(
                                number -> number.setScale(Integer.parseInt(in.get(1)), RoundingMode.valueOf(in.get(2))))
                        .orElse(text);
            case MULTIPLY ->
                new BigDecimal(text)
                        .multiply(new BigDecimal(in.get(1)))
                        .setScale(Integer.parseInt(in.get(2)), RoundingMode.HALF_UP);
            case DIVIDE ->
                new BigDecimal(in.get(1)).signum() == 0
                        ? null
                        : new BigDecimal(text)
                                .divide(
                                        new BigDecimal(in.get(1)),
                                        Integer.parseInt(in.get(2)),
                                        RoundingMode.valueOf(in.get(3)));
            case UPPER -> text.toUpperCase(Locale.ROOT);
            case LOWER -> text.toLowerCase(Locale.ROOT);
            case RLIKE -> Regexes.of(in.get(1)).matcher(text).find();
            case EXTRACT ->
                Regexes.groups(text, in.get(1), Integer.parseInt(in.get(2)))
                        .findFirst()
                        .orElse("");
            case EXTRACT_ALL ->
                json(Regexes.groups(text, in.get(1), Integer.parseInt(in.get(2)))
                        .toArray(String[]::new));
            case REPLACE -> Regexes.of(in.get(1)).matcher(text).replaceAll(in.get(2));
            case SPLIT -> json(Regexes.split(text, in.get(1), Integer.parseInt(in.get(2))));
            case PARSE_TIME -> TimePatterns.parse(text, in.get(1));
            case FORMAT_TIME -> TimePatterns.format(Long.parseLong(text), in.get(1));
            case FROM_UTC -> TimePatterns.fromUtc(Long.parseLong(text), in.get(1));
            case TO_UTC -> TimePatterns.toUtc(Long.parseLong(text), in.get(1));
            case JSON_PATH -> JsonPaths.extract(text, in.get(1));
            case FROM_JSON -> JsonSchemas.conform(text, in.get(1));
        };
    }

    private static String json(String[] items) {
        return Json.text(json -> json.writeArray(items, 0, items.length));
    }

    /** Builds a call whose result is cast to the given type. A result that the type cannot hold becomes null. */
    public TypedExpr call(SqlType result, TypedExpr... arguments) {
        TypedExpr text = TypedExpr.raw(
                STRING,
                "%s('%s', %s)"
                        .formatted(
                                FUNCTION,
                                name(),
                                TypedExpr.list(Stream.of(arguments)
                                        .map(argument -> argument.is(STRING) ? argument : argument.as(STRING))
                                        .toList())));
        return result instanceof SqlType.Array
                ? TypedExpr.of(result, "json_extract_string(#0, '$[*]')", text)
                : text.as(result);
    }
}
