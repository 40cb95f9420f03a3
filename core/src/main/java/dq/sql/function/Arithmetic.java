package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.DATE;
import static dq.sql.type.SqlType.Plain.DATE_INTERVAL;
import static dq.sql.type.SqlType.Plain.DOUBLE;
import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.TIMESTAMP;
import static dq.sql.type.SqlType.Plain.TIME_INTERVAL;
import static dq.sql.type.SqlType.Plain.VOID;

import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Casts;
import dq.sql.type.Coercion;
import dq.sql.type.SqlType;
import dq.sql.type.SqlType.Decimal;
import dq.sql.type.TypedExpr;
import java.math.RoundingMode;

/** Translates Spark's arithmetic. Division by zero gives null. Integer overflow is an error, whereas Spark wraps. */
final class Arithmetic {
    private Arithmetic() {}

    static TypedExpr apply(String operator, TypedExpr first, TypedExpr second) {
        if (first.is(VOID) || second.is(VOID)) {
            return first.is(VOID) ? first : second;
        }
        if (operator.matches("[+-]") && (isTime(first) || isTime(second))) {
            return operator.equals("+") && (isInterval(first) || first.is(INT))
                    ? onTime(operator, second, first)
                    : onTime(operator, first, second);
        }
        TypedExpr left = Coercion.narrowed(Coercion.number(first, operator), second);
        TypedExpr right = Coercion.narrowed(Coercion.number(second, operator), first);
        SqlType type = Coercion.wider(left.type(), right.type(), operator);
        if (type instanceof Decimal) {
            return onDecimals(operator, left, right);
        }
        if (operator.equals("div") && type.floating()) {
            throw new InvalidSqlException("div takes integers or decimals, not " + type.label());
        }
        type = operator.equals("/") ? DOUBLE : operator.equals("div") ? BIGINT : type;
        String template = switch (operator) {
            case "/", "%" -> "#0 " + operator + " nullif(#1, 0)";
            case "div" -> "#0 // nullif(#1, 0)";
            default -> "#0 " + operator + " #1";
        };
        return TypedExpr.of(type, template, Casts.cast(left, type), Casts.cast(right, type));
    }

    private static boolean isInterval(TypedExpr value) {
        return value.is(DATE_INTERVAL) || value.is(TIME_INTERVAL);
    }

    private static boolean isTime(TypedExpr value) {
        return value.type().temporal() || isInterval(value);
    }

    private static TypedExpr onTime(String operator, TypedExpr time, TypedExpr step) {
        if (time.is(DATE) && step.is(INT)) {
            return TypedExpr.of(DATE, "#0 " + operator + " #1", time, step);
        }
        if (!isInterval(step) || !(time.type().temporal() || time.is(STRING))) {
            throw InvalidSqlException.unsupported(time.type().label() + " " + operator + " "
                    + step.type().label() + " (datediff, date_add, timestampdiff and unix_timestamp work)");
        }
        TypedExpr moved = TypedExpr.of(TIMESTAMP, "#0 " + operator + " #1", Casts.cast(time, TIMESTAMP), step);
        return time.is(DATE) && step.is(TIME_INTERVAL) ? moved : Casts.cast(moved, time.type());
    }

    private static TypedExpr onDecimals(String operator, TypedExpr left, TypedExpr right) {
        Decimal one = Decimal.of(left.type());
        Decimal other = Decimal.of(right.type());
        int scale = Math.max(one.scale(), other.scale());
        Decimal exact = new Decimal(Decimal.MAX_PRECISION, scale);
        return switch (operator) {
            case "+", "-" ->
                Casts.cast(
                        TypedExpr.of(exact, "#0 " + operator + " #1", widened(left, exact), widened(right, exact)),
                        Decimal.holding(Math.max(one.whole(), other.whole()) + scale + 1, scale));
            case "%" ->
                TypedExpr.of(exact, "#0 % nullif(#1, 0)", widened(left, exact), widened(right, exact))
                        .as(new Decimal(Math.min(one.whole(), other.whole()) + scale, scale));
            case "*" -> {
                int precision = one.precision() + other.precision() + 1;
                Decimal type = Decimal.holding(precision, one.scale() + other.scale());
                yield precision <= Decimal.MAX_PRECISION
                        ? TypedExpr.of(
                                        type,
                                        "#0 * #1",
                                        left.as(new Decimal(Decimal.MAX_PRECISION, one.scale())),
                                        right.as(other))
                                .as(type)
                        : JavaUdf.MULTIPLY.call(type, left, right, TypedExpr.integer(type.scale()));
            }
            case "/" -> {
                int digits = Math.max(6, one.scale() + other.precision() + 1);
                yield divide(left, right, Decimal.holding(one.whole() + other.scale() + digits, digits));
            }
            default ->
                JavaUdf.DIVIDE.call(
                        BIGINT, left, right, TypedExpr.integer(0), TypedExpr.text(RoundingMode.DOWN.name()));
        };
    }

    /** Casts to a wider decimal. A value that does not fit is an error, not null, as Spark would have a result. */
    private static TypedExpr widened(TypedExpr value, Decimal type) {
        return TypedExpr.of(type, "CAST(#0 AS " + type.physical() + ")", value);
    }

    static TypedExpr divide(TypedExpr left, TypedExpr right, Decimal type) {
        return JavaUdf.DIVIDE.call(
                type, left, right, TypedExpr.integer(type.scale()), TypedExpr.text(RoundingMode.HALF_UP.name()));
    }
}
