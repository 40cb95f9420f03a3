package dq.sql.parse;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DATE;
import static dq.sql.type.SqlType.Plain.DATE_INTERVAL;
import static dq.sql.type.SqlType.Plain.DOUBLE;
import static dq.sql.type.SqlType.Plain.FLOAT;
import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.SMALLINT;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.TIMESTAMP;
import static dq.sql.type.SqlType.Plain.TIME_INTERVAL;
import static dq.sql.type.SqlType.Plain.TINYINT;

import dq.Spelling;
import dq.Words;
import dq.sql.type.Casts;
import dq.sql.type.SqlType;
import dq.sql.type.SqlType.Decimal;
import dq.sql.type.TextCasts;
import dq.sql.type.TypedExpr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives literals and type names the types that Spark gives them. */
public final class Literals {
    private static final Pattern DECIMAL =
            Pattern.compile("(?:decimal|dec|numeric)(?:\\(([0-9]{1,2})(?:,([0-9]{1,2}))?\\))?");
    private static final Pattern QUANTITY = Pattern.compile("([+-]?[0-9]+)\\s+([a-z]+?)s?\\b");

    private Literals() {}

    static TypedExpr number(String text) {
        if (Spelling.fold(text).contains("e")) {
            return TypedExpr.literal(DOUBLE, text);
        }
        BigDecimal value = new BigDecimal(text);
        int bits = value.toBigInteger().bitLength();
        if (!text.contains(".") && bits < Long.SIZE) {
            return TypedExpr.literal(bits < Integer.SIZE ? INT : BIGINT, value.toString());
        }
        int precision = Math.max(value.precision(), value.scale());
        if (precision > Decimal.MAX_PRECISION) {
            throw new InvalidSqlException(text + " has more than 38 digits");
        }
        return TypedExpr.literal(new Decimal(precision, value.scale()), value.toPlainString());
    }

    static TypedExpr interval(String text) {
        List<String> parts = new ArrayList<>();
        boolean dated = true;
        for (Matcher quantity = QUANTITY.matcher(Spelling.fold(text)); quantity.find(); ) {
            if (new BigInteger(quantity.group(1)).bitLength() >= Integer.SIZE) {
                throw new InvalidSqlException(
                        "the interval " + Words.quoted(text.strip()) + " is too long for its unit; use a larger one");
            }
            dated &= quantity.group(2).matches("year|month|week|day");
            parts.add("to_%ss(%s)".formatted(quantity.group(2), Integer.parseInt(quantity.group(1))));
        }
        return new TypedExpr(
                "(" + String.join(" + ", parts) + ")", dated ? DATE_INTERVAL : TIME_INTERVAL, text.strip());
    }

    static TypedExpr time(SqlType type, String text) {
        TypedExpr value = Casts.cast(TypedExpr.text(text), type);
        if ((type == DATE ? TextCasts.toDays(text) : TextCasts.toMicros(text)) == null) {
            throw new InvalidSqlException(Words.quoted(text) + " is no " + type.label());
        }
        return new TypedExpr(value.sql(), type, text);
    }

    public static SqlType type(String written) {
        String name = Spelling.fold(written).replace(" ", "");
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int precision = Integer.parseInt(Objects.requireNonNullElse(decimal.group(1), "10"));
            int scale = Integer.parseInt(Objects.requireNonNullElse(decimal.group(2), "0"));
            if (precision < 1 || precision > Decimal.MAX_PRECISION || scale > precision) {
                throw new InvalidSqlException(name + " is no type; a decimal has 1 to 38 digits");
            }
            return new Decimal(precision, scale);
        }
        if (name.startsWith("array<") && name.endsWith(">")) {
            return new SqlType.Array(type(name.substring("array<".length(), name.length() - 1)));
        }
        return switch (name.replaceFirst("^varchar\\([0-9]+\\)$", "string")) {
            case "string" -> STRING;
            case "tinyint", "byte" -> TINYINT;
            case "smallint", "short" -> SMALLINT;
            case "int", "integer" -> INT;
            case "float", "real" -> FLOAT;
            case "bigint", "long" -> BIGINT;
            case "double" -> DOUBLE;
            case "boolean" -> BOOLEAN;
            case "date" -> DATE;
            case "timestamp" -> TIMESTAMP;
            default -> throw InvalidSqlException.unsupported("the type " + name);
        };
    }
}
