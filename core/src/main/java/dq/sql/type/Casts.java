package dq.sql.type;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DATE;
import static dq.sql.type.SqlType.Plain.DOUBLE;
import static dq.sql.type.SqlType.Plain.FLOAT;
import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.TIMESTAMP;
import static dq.sql.type.SqlType.Plain.VOID;

import dq.sql.function.JavaUdf;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.SqlType.Decimal;
import java.math.BigInteger;

/** Spark's casts with ANSI mode off. Common values are cast by DuckDB, and the rest by {@link TextCasts}. */
public final class Casts {
    private static final String DAY = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";

    private Casts() {}

    public static TypedExpr cast(TypedExpr value, SqlType to) {
        SqlType from = value.type();
        if (from.equals(to)) {
            return value;
        } else if (from == VOID) {
            return value.as(to);
        } else if ((from.numeric() ? to == STRING : !(to instanceof SqlType.Array))
                && !value.textual().equals(value)) {
            return cast(value.textual(), to);
        } else if (from instanceof SqlType.Array && to instanceof SqlType.Array array) {
            return value.each(element -> cast(element, array.element()));
        } else if (from == STRING) {
            return fromText(value, to);
        } else if (to == STRING) {
            return toText(value);
        } else if (from.temporal() && to.temporal()) {
            return value.as(to);
        } else if (from == TIMESTAMP && to == DOUBLE) {
            return TypedExpr.of(to, "epoch_us(#0) / 1e6", value);
        } else if (from == TIMESTAMP && to.integral()) {
            return seconds(value).as(to);
        } else if (from.integral() && to == TIMESTAMP) {
            return TypedExpr.of(to, "make_timestamp(#0::BIGINT * 1000000)", value);
        } else if (from.numeric() && to == TIMESTAMP) {
            return TypedExpr.of(
                    to, "CASE WHEN isfinite(#0) THEN make_timestamp(trunc(#0 * 1e6)::BIGINT) END", cast(value, DOUBLE));
        } else if (from.numeric() && to == BOOLEAN) {
            return TypedExpr.of(to, "#0 <> 0", value);
        } else if (from == BOOLEAN && to.numeric()) {
            return value.as(INT).as(to);
        } else if (from.numeric() && to.numeric()) {
            return number(value, to);
        }
        throw refused(from, to);
    }

    private static InvalidSqlException refused(SqlType from, SqlType to) {
        return InvalidSqlException.unsupported("a cast from " + from.label() + " to " + to.label());
    }

    /** Converts a timestamp to seconds since the epoch, rounded down. */
    public static TypedExpr seconds(TypedExpr timestamp) {
        return TypedExpr.of(BIGINT, "epoch_us(date_trunc('second', #0)) // 1000000", timestamp);
    }

    private static TypedExpr number(TypedExpr value, SqlType to) {
        if (to.floating()) {
            // DuckDB divides a decimal's digits by a power of ten, which can miss the nearest double.
            return value.type() instanceof Decimal ? value.as(STRING).as(to) : value.as(to);
        }
        if (to instanceof Decimal decimal) {
            return value.type().integral() || (value.type() instanceof Decimal from && from.scale() <= decimal.scale())
                    ? value.as(to)
                    : JavaUdf.TO_DECIMAL.call(
                            to, value.is(FLOAT) ? value.as(DOUBLE) : value, TypedExpr.integer(decimal.scale()));
        }
        if (value.type().floating() && to.bits() < Integer.SIZE) {
            return number(number(value, INT), to);
        }
        if (value.type().floating()) {
            long most = to == INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
            return TypedExpr.of(
                            to,
                            "CASE WHEN isnan(#0) THEN 0 WHEN #0 >= %1$s THEN %1$s WHEN #0 <= %2$s THEN %2$s ELSE trunc(#0)::BIGINT END"
                                    .formatted(most, -most - 1),
                            cast(value, DOUBLE))
                    .as(to);
        }
        if (value.type().integral() && value.type().bits() <= to.bits()) {
            return value.as(to);
        }
        // Only the low bits are kept, as in Java.
        BigInteger half = BigInteger.ONE.shiftLeft(to.bits() - 1);
        return TypedExpr.of(
                        to,
                        "((trunc(#0)::HUGEINT + %1$s) %% %2$s + %2$s) %% %2$s - %1$s"
                                .formatted(half, half.shiftLeft(1)),
                        value)
                .as(to);
    }

    private static TypedExpr fromText(TypedExpr text, SqlType to) {
        if (to.integral()) {
            return either(text, "-?[0-9]+", JavaUdf.TO_INTEGER.call(to, text));
        } else if (to == DOUBLE) {
            return either(text, "-?[0-9]+(\\.[0-9]+)?", JavaUdf.TO_DOUBLE.call(to, text));
        } else if (to == FLOAT) {
            return JavaUdf.TO_FLOAT.call(to, text);
        } else if (to instanceof Decimal decimal) {
            return JavaUdf.TO_DECIMAL.call(to, text, TypedExpr.integer(decimal.scale()));
        } else if (to == BOOLEAN) {
            return TypedExpr.of(to, """
                    CASE WHEN regexp_full_match(#0, '(?i)[\\x00-\\x20]*(t|true|y|yes|1)[\\x00-\\x20]*') THEN true
                         WHEN regexp_full_match(#0, '(?i)[\\x00-\\x20]*(f|false|n|no|0)[\\x00-\\x20]*') THEN false END""", text);
        } else if (to == DATE) {
            return either(text, DAY, TypedExpr.of(to, "DATE '1970-01-01' + #0", JavaUdf.TO_DAYS.call(INT, text)));
        } else if (to == TIMESTAMP) {
            return either(
                    text,
                    DAY + "([T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?Z?)?",
                    timestamp(JavaUdf.TO_MICROS.call(BIGINT, text)));
        }
        throw refused(STRING, to);
    }

    public static TypedExpr timestamp(TypedExpr micros) {
        return TypedExpr.of(TIMESTAMP, "make_timestamp(#0)", micros);
    }

    public static TypedExpr micros(TypedExpr timestamp) {
        return TypedExpr.of(BIGINT, "epoch_us(#0)", timestamp);
    }

    private static TypedExpr either(TypedExpr text, String common, TypedExpr exact) {
        return TypedExpr.of(
                exact.type(),
                "CASE WHEN regexp_full_match(#0, #1) THEN #2 ELSE #3 END",
                text,
                TypedExpr.text(common),
                text.as(exact.type()),
                exact);
    }

    private static TypedExpr toText(TypedExpr value) {
        if (value.type().floating()) {
            return (value.is(FLOAT) ? JavaUdf.TO_FLOAT : JavaUdf.TO_DOUBLE).call(STRING, value);
        } else if (value.type() instanceof Decimal) {
            return JavaUdf.DECIMAL_TEXT.call(STRING, value);
        } else if (value.type().integral() || value.type().temporal() || value.is(BOOLEAN)) {
            return value.as(STRING);
        }
        throw refused(value.type(), STRING);
    }

    /** Turns the result of {@code cast} into that of {@code try_cast}: null where it cut, wrapped or saturated. */
    public static TypedExpr strictly(TypedExpr value, TypedExpr cast) {
        if (cast.type() instanceof SqlType.Array || (value.type().numeric() && cast.is(TIMESTAMP))) {
            throw InvalidSqlException.unsupported("try_cast from "
                    + value.type().label() + " to " + cast.type().label());
        }
        if (cast.type().integral() && value.is(STRING)) {
            return TypedExpr.of(cast.type(), "CASE WHEN NOT contains(#0, '.') THEN #1 END", value, cast);
        }
        return cast.type().integral() && value.type().numeric()
                ? TypedExpr.of(value.type(), "trunc(#0)", value).as(cast.type())
                : cast;
    }
}
