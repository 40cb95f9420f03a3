package dq.sql.analyze;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DATE_INTERVAL;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.TIMESTAMP;
import static dq.sql.type.SqlType.Plain.TIME_INTERVAL;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Engine;
import dq.engine.NestedSql;
import dq.engine.duckdb.DuckDb;
import dq.engine.duckdb.DuckDbNestedSql;
import dq.result.Metric;
import dq.result.Metrics;
import dq.sql.Translator;
import dq.sql.function.CommonSubexpressions;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.SqlType;
import dq.sql.type.SqlType.Decimal;
import dq.sql.type.TypedExpr;
import dq.value.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts the values of SQL results to the texts that measures read, to JSON, and to metrics. */
public final class ValueRenderer {
    private static final String JSON_NUMBER = "-?(0|[1-9][0-9]*)(\\.[0-9]+)?";

    private ValueRenderer() {}

    /** Returns the column type that measures use for a SQL type, or null if there is none. */
    public static @Nullable ColumnType declared(SqlType type) {
        if (type instanceof SqlType.Stored stored) {
            return stored.declared();
        } else if (type.integral()) {
            return type == BIGINT ? ColumnType.Simple.BIGINT : ColumnType.Simple.INT;
        } else if (type.floating()) {
            return ColumnType.Simple.DOUBLE;
        }
        return type.numeric() || type.temporal() || type == STRING || type == BOOLEAN
                ? ColumnType.named(type.label())
                : null;
    }

    /** Converts a value to text. A value that the query only passed through keeps its original text. */
    public static TypedExpr text(TypedExpr value) {
        SqlType type = value.type();
        if (type instanceof SqlType.Stored stored) {
            return TypedExpr.raw(STRING, stored.fitting(value.sql()));
        } else if (type instanceof SqlType.Array) {
            TypedExpr items = value.each(item -> TypedExpr.of(STRING, "coalesce(#0, 'null')", json(item)));
            return TypedExpr.of(STRING, "'[' || array_to_string(#0, ',') || ']'", items);
        } else if (type.floating()) {
            return TypedExpr.raw(STRING, DuckDb.fractionText(value.sql()));
        } else if (type instanceof Decimal) {
            // With no room for a digit before the point, DuckDB writes .5.
            return TypedExpr.of(STRING, "regexp_replace(#0::VARCHAR, '^(-?)\\.', '\\10.')", value);
        } else if (type == TIMESTAMP) {
            return TypedExpr.of(STRING, "replace(#0::VARCHAR, ' ', 'T') || 'Z'", value);
        } else if (type == DATE_INTERVAL || type == TIME_INTERVAL) {
            throw InvalidSqlException.unsupported("an interval as a column");
        }
        return value.as(STRING);
    }

    /** Converts a value to JSON. NaN and the infinities become strings, since JSON has no such numbers. */
    public static TypedExpr json(TypedExpr value) {
        SqlType type = value.type();
        return CommonSubexpressions.once(
                List.of(text(value)),
                text -> TypedExpr.raw(
                        STRING,
                        json(
                                text.get(0).sql(),
                                type instanceof SqlType.Array || type instanceof SqlType.Struct ? null : declared(type),
                                (string, pattern) -> "regexp_full_match(%s, '%s')".formatted(string, pattern),
                                DuckDbNestedSql.SQL)));
    }

    /** Returns SQL that converts a text of the given type to JSON. */
    public static String json(String text, @Nullable ColumnType type, Dialect dialect) {
        return json(text, type, dialect::matches, dialect.nesting());
    }

    private static String json(
            String text, @Nullable ColumnType type, BinaryOperator<String> matches, NestedSql nesting) {
        List<String> bare = new ArrayList<>(List.of("false"));
        if (type == null || type.numeric()) {
            bare.add(matches.apply(text, JSON_NUMBER));
        }
        if (type == null || type == ColumnType.Simple.BOOLEAN) {
            bare.add(text + " IN ('true', 'false')");
        }
        if (type == null) {
            bare.addAll(List.of(nesting.isJson(text, '['), nesting.isJson(text, '{')));
        }
        return "CASE WHEN %1$s THEN %2$s WHEN %2$s IS NOT NULL THEN %3$s END"
                .formatted(String.join(" OR ", bare), text, nesting.quoted(text));
    }

    /** Returns SQL that converts a row of texts to a JSON object. */
    public static String record(List<Column> columns, Dialect dialect) {
        return columns.stream()
                .map(column -> "%s, coalesce(%s, 'null')"
                        .formatted(
                                dialect.literal(Json.text(json -> json.writeString(column.name())) + ":"),
                                json(column.sql(), column.type(), dialect)))
                .collect(joining(", ',', ", "concat('{', ", columns.isEmpty() ? "'}')" : ", '}')"));
    }

    /** Selects the items, each of which gives JSON, and returns at most {@code most} rows as metrics. */
    public static Translator.Answer answer(
            Engine engine, List<String> names, List<String> items, String from, int most) {
        List<Metrics> rows = new ArrayList<>();
        engine.query(
                "SELECT %s FROM %s LIMIT %s".formatted(items.isEmpty() ? "1" : String.join(", ", items), from, most),
                row -> {
                    Metrics values = new Metrics();
                    for (int i = 0; i < names.size(); i++) {
                        values.put(names.get(i), metric(row.text(i)));
                    }
                    rows.add(values);
                });
        return new Translator.Answer(names, rows);
    }

    static Metric metric(@Nullable String json) {
        if (json == null) {
            return Metric.UNDEFINED;
        }
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            parser.nextToken();
            return metric(parser);
        } catch (IOException notStrictJson) {
            // DuckDB also accepts trailing commas and NaN in JSON, so keep such a value as text.
            return Metric.of(json);
        }
    }

    private static Metric metric(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Metrics members = new Metrics();
            while (json.nextValue() != JsonToken.END_OBJECT) {
                members.put(json.currentName(), metric(json));
            }
            return members;
        } else if (token == JsonToken.START_ARRAY) {
            List<Metric> items = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(metric(json));
            }
            return new Metric.Series(items);
        } else if (token.isNumeric()) {
            return Metric.of(json.getDecimalValue());
        } else if (token.isBoolean()) {
            return new Metric.Flag(json.getBooleanValue());
        }
        return token == JsonToken.VALUE_NULL ? Metric.UNDEFINED : Metric.of(json.getText());
    }
}
