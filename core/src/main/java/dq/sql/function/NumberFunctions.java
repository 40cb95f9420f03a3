package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.DOUBLE;

import dq.sql.type.Casts;
import dq.sql.type.SqlType;
import dq.sql.type.SqlType.Decimal;
import dq.sql.type.TypedExpr;
import java.math.RoundingMode;

/** Translates Spark's arithmetic, rounding and logarithm functions. */
final class NumberFunctions {
    private NumberFunctions() {}

    static void addTo(Functions table) {
        table.add("+, -, *, /, %, div", 2, 2, in -> Arithmetic.apply(in.function(), in.get(0), in.get(1)));
        table.add("mod", 2, 2, in -> Arithmetic.apply("%", in.get(0), in.get(1)));
        table.add("negative", 1, 1, in -> TypedExpr.of(in.number(0).type(), "- #0", in.number(0)));
        table.add("positive", 1, 1, in -> in.number(0));
        table.add("abs", 1, 1, in -> TypedExpr.of(in.number(0).type(), "abs(#0)", in.number(0)));
        table.add("sign, signum", DOUBLE, "CASE WHEN isnan(#0) THEN #0 ELSE sign(#0) END", DOUBLE);
        table.add("sqrt", DOUBLE, "CASE WHEN #0 < 0 THEN 'NaN'::DOUBLE ELSE sqrt(#0) END", DOUBLE);
        table.add("pow, power", DOUBLE, "pow(#0, #1)", DOUBLE, DOUBLE);
        table.add("exp", DOUBLE, "exp(#0)", DOUBLE);
        table.add("ln, log", DOUBLE, "CASE WHEN #0 > 0 THEN ln(#0) END", DOUBLE);
        table.add("log10", DOUBLE, "CASE WHEN #0 > 0 THEN log10(#0) END", DOUBLE);
        table.add("floor", 1, 1, in -> whole("floor", in.number(0)));
        table.add("ceil, ceiling", 1, 1, in -> whole("ceil", in.number(0)));
        table.add("round", 1, 2, in -> round(in, RoundingMode.HALF_UP));
        table.add("bround", 1, 2, in -> round(in, RoundingMode.HALF_EVEN));
    }

    private static TypedExpr whole(String function, TypedExpr value) {
        if (value.type() instanceof Decimal decimal) {
            return decimal.scale() == 0
                    ? value
                    : TypedExpr.of(decimal, function + "(#0)", value).as(new Decimal(decimal.whole() + 1, 0));
        }
        return Casts.cast(
                value.type().floating() ? TypedExpr.of(value.type(), function + "(#0)", value) : value, BIGINT);
    }

    /** Rounds a number. A double is rounded as the decimal that it prints as, so 2.675 rounds up to 2.68. */
    private static TypedExpr round(Arguments in, RoundingMode mode) {
        TypedExpr value = in.number(0);
        int digits = in.size() > 1 ? in.wholeConstant(1) : 0;
        SqlType type = value.type();
        if (type instanceof Decimal decimal) {
            int scale = Math.max(0, Math.min(decimal.scale(), digits));
            type = new Decimal(Math.min(Decimal.MAX_PRECISION, Math.max(decimal.whole(), -digits) + 1 + scale), scale);
        }
        TypedExpr rounded = JavaUdf.ROUND.call(
                type.integral() ? new Decimal(Decimal.MAX_PRECISION, 0) : type,
                value,
                TypedExpr.integer(digits),
                TypedExpr.text(mode.name()));
        return type.integral() ? TypedExpr.of(type, "CAST(#0 AS " + type.physical() + ")", rounded) : rounded;
    }
}
