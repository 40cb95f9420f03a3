package dq.sql;

import static dq.sql.SqlType.Plain.BIGINT;
import static dq.sql.SqlType.Plain.BOOLEAN;
import static dq.sql.SqlType.Plain.DATE;
import static dq.sql.SqlType.Plain.DOUBLE;
import static dq.sql.SqlType.Plain.FLOAT;
import static dq.sql.SqlType.Plain.INT;
import static dq.sql.SqlType.Plain.STRING;
import static dq.sql.SqlType.Plain.TIMESTAMP;
import static dq.sql.SqlType.Plain.VOID;

import dq.sql.SqlType.Decimal;
import java.math.BigInteger;

/** Spark's casts with ANSI mode off. Common values are cast by DuckDB, and the rest by {@link TextCasts}. */
final class Casts {
    private static final String DAY = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";

    private Casts() {}

    static Typed cast(Typed value, SqlType to) {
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
            return Typed.of(to, "epoch_us(#0) / 1e6", value);
        } else if (from == TIMESTAMP && to.integral()) {
            return seconds(value).as(to);
        } else if (from.integral() && to == TIMESTAMP) {
            return Typed.of(to, "make_timestamp(#0::BIGINT * 1000000)", value);
        } else if (from.numeric() && to == TIMESTAMP) {
            return Typed.of(
                    to, "CASE WHEN isfinite(#0) THEN make_timestamp(trunc(#0 * 1e6)::BIGINT) END", cast(value, DOUBLE));
        } else if (from.numeric() && to == BOOLEAN) {
            return Typed.of(to, "#0 <> 0", value);
        } else if (from == BOOLEAN && to.numeric()) {
            return value.as(INT).as(to);
        } else if (from.numeric() && to.numeric()) {
            return number(value, to);
        }
        throw refused(from, to);
    }

    private static Refusal refused(SqlType from, SqlType to) {
        return Refusal.unsupported("a cast from " + from.label() + " to " + to.label());
    }

    /** Seconds since the epoch, rounded down. */
    static Typed seconds(Typed timestamp) {
        return Typed.of(BIGINT, "epoch_us(date_trunc('second', #0)) // 1000000", timestamp);
    }

    private static Typed number(Typed value, SqlType to) {
        if (to.floating()) {
            // DuckDB divides a decimal's digits by a power of ten, which can miss the nearest double.
            return value.type() instanceof Decimal ? value.as(STRING).as(to) : value.as(to);
        }
        if (to instanceof Decimal decimal) {
            return value.type().integral() || (value.type() instanceof Decimal from && from.scale() <= decimal.scale())
                    ? value.as(to)
                    : Callback.TO_DECIMAL.call(
                            to, value.is(FLOAT) ? value.as(DOUBLE) : value, Typed.integer(decimal.scale()));
        }
        if (value.type().floating() && to.bits() < Integer.SIZE) {
            return number(number(value, INT), to);
        }
        if (value.type().floating()) {
            long most = to == INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
            return Typed.of(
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
        return Typed.of(
                        to,
                        "((trunc(#0)::HUGEINT + %1$s) %% %2$s + %2$s) %% %2$s - %1$s"
                                .formatted(half, half.shiftLeft(1)),
                        value)
                .as(to);
    }

    private static Typed fromText(Typed text, SqlType to) {
        if (to.integral()) {
            return either(text, "-?[0-9]+", Callback.TO_INTEGER.call(to, text));
        } else if (to == DOUBLE) {
            return either(text, "-?[0-9]+(\\.[0-9]+)?", Callback.TO_DOUBLE.call(to, text));
        } else if (to == FLOAT) {
            return Callback.TO_FLOAT.call(to, text);
        } else if (to instanceof Decimal decimal) {
            return Callback.TO_DECIMAL.call(to, text, Typed.integer(decimal.scale()));
        } else if (to == BOOLEAN) {
            return Typed.of(to, """
                    CASE WHEN regexp_full_match(#0, '(?i)[\\x00-\\x20]*(t|true|y|yes|1)[\\x00-\\x20]*') THEN true
                         WHEN regexp_full_match(#0, '(?i)[\\x00-\\x20]*(f|false|n|no|0)[\\x00-\\x20]*') THEN false END""", text);
        } else if (to == DATE) {
            return either(text, DAY, Typed.of(to, "DATE '1970-01-01' + #0", Callback.TO_DAYS.call(INT, text)));
        } else if (to == TIMESTAMP) {
            return either(
                    text,
                    DAY + "([T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?Z?)?",
                    timestamp(Callback.TO_MICROS.call(BIGINT, text)));
        }
        throw refused(STRING, to);
    }

    static Typed timestamp(Typed micros) {
        return Typed.of(TIMESTAMP, "make_timestamp(#0)", micros);
    }

    static Typed micros(Typed timestamp) {
        return Typed.of(BIGINT, "epoch_us(#0)", timestamp);
    }

    private static Typed either(Typed text, String common, Typed exact) {
        return Typed.of(
                exact.type(),
                "CASE WHEN regexp_full_match(#0, #1) THEN #2 ELSE #3 END",
                text,
                Typed.text(common),
                text.as(exact.type()),
                exact);
    }

    private static Typed toText(Typed value) {
        if (value.type().floating()) {
            return (value.is(FLOAT) ? Callback.TO_FLOAT : Callback.TO_DOUBLE).call(STRING, value);
        } else if (value.type() instanceof Decimal) {
            return Callback.DECIMAL_TEXT.call(STRING, value);
        } else if (value.type().integral() || value.type().temporal() || value.is(BOOLEAN)) {
            return value.as(STRING);
        }
        throw refused(value.type(), STRING);
    }

    /** Narrows what {@code cast} gave to what {@code try_cast} gives: null where it cut, wrapped or saturated. */
    static Typed strictly(Typed value, Typed cast) {
        if (cast.type() instanceof SqlType.Array || (value.type().numeric() && cast.is(TIMESTAMP))) {
            throw Refusal.unsupported("try_cast from " + value.type().label() + " to "
                    + cast.type().label());
        }
        if (cast.type().integral() && value.is(STRING)) {
            return Typed.of(cast.type(), "CASE WHEN NOT contains(#0, '.') THEN #1 END", value, cast);
        }
        return cast.type().integral() && value.type().numeric()
                ? Typed.of(value.type(), "trunc(#0)", value).as(cast.type())
                : cast;
    }
}
