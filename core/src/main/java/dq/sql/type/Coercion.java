package dq.sql.type;

import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DOUBLE;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.TIMESTAMP;
import static dq.sql.type.SqlType.Plain.VOID;

import dq.sql.analyze.SourceValues;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.SqlType.Decimal;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** The implicit casts that Spark adds, with ANSI mode off. */
public final class Coercion {
    private Coercion() {}

    /** Casts an argument to the type that its function takes, if Spark would do so implicitly. */
    public static TypedExpr implicit(TypedExpr value, SqlType to, String user) {
        SqlType from = value.type();
        boolean allowed = from.equals(to)
                || from == VOID
                || (to == STRING && value.textual().is(STRING))
                || (to == STRING && (from.numeric() || from.temporal() || from == BOOLEAN))
                || (to.numeric() && (from.numeric() || from == STRING))
                || (to.temporal() && (from.temporal() || from == STRING));
        if (!allowed) {
            throw new InvalidSqlException(user + " takes " + to.label() + ", not " + from.label()
                    + "; cast it, or give the column a type under the source's types");
        }
        return Casts.cast(value, to);
    }

    /** Returns a number unchanged, and casts text to a double. */
    public static TypedExpr number(TypedExpr value, String user) {
        return value.type().numeric() || value.is(VOID) ? value : implicit(value, DOUBLE, user);
    }

    /** Casts the values to their common type, as CASE, IN and UNION do. If any is a string, that type is string. */
    public static List<TypedExpr> unified(List<TypedExpr> given, String user) {
        boolean texts = given.stream().anyMatch(value -> value.is(STRING))
                || given.stream()
                                .map(TypedExpr::type)
                                .filter(SourceValues.Members.class::isInstance)
                                .distinct()
                                .count()
                        > 1;
        List<TypedExpr> values = texts ? given.stream().map(TypedExpr::textual).toList() : given;
        SqlType type = values.stream()
                .map(TypedExpr::type)
                .sorted(Comparator.comparing(other -> other != STRING))
                .reduce(VOID, (one, other) -> wider(one, other, user));
        return values.stream().map(value -> Casts.cast(value, type)).toList();
    }

    public static SqlType wider(SqlType one, SqlType other, String user) {
        if (one.equals(other) || other == VOID) {
            return one;
        } else if (one == VOID) {
            return other;
        } else if (one instanceof SqlType.Array first && other instanceof SqlType.Array second) {
            return new SqlType.Array(wider(first.element(), second.element(), user));
        } else if (one.numeric() && other.numeric()) {
            return widerNumber(one, other);
        } else if (one.temporal() && other.temporal()) {
            return TIMESTAMP;
        } else if ((one == STRING && (other.numeric() || other.temporal()))
                || (other == STRING && (one.numeric() || one.temporal()))) {
            return STRING;
        }
        throw new InvalidSqlException(user + " cannot mix " + one.label() + " and " + other.label()
                + "; cast one, or give the column a type under the source's types");
    }

    private static SqlType widerNumber(SqlType one, SqlType other) {
        if (one instanceof SqlType.Plain first && other instanceof SqlType.Plain second) {
            return first.compareTo(second) > 0 ? first : second;
        }
        if (one.floating() || other.floating()) {
            return DOUBLE;
        }
        int whole = Math.max(Decimal.of(one).whole(), Decimal.of(other).whole());
        int scale =
                Math.min(Math.max(Decimal.of(one).scale(), Decimal.of(other).scale()), Decimal.MAX_PRECISION - whole);
        return new Decimal(whole + scale, scale);
    }

    /** Gives an integer literal only the precision that it is written with, if the other operand is a decimal. */
    public static TypedExpr narrowed(TypedExpr value, TypedExpr other) {
        String digits = value.constant();
        return digits != null && value.type().integral() && other.type() instanceof Decimal
                ? value.as(new Decimal(new BigDecimal(digits).precision(), 0))
                : value;
    }

    /** Prepares numbers for an equality test. If their sources store all of them as text, the texts are compared. */
    public static List<TypedExpr> verbatim(List<TypedExpr> values) {
        return values.stream().allMatch(value -> value.type().numeric() && value.json() != null)
                ? values.stream().map(TypedExpr::textual).toList()
                : values;
    }

    /** Builds a comparison. Text takes the other side's type. Each side is cast alone, which allows hash joins. */
    public static TypedExpr compare(String operator, TypedExpr first, TypedExpr second) {
        boolean equality = operator.matches("=|<>|<=>");
        TypedExpr left = narrowed(equality || !first.type().numeric() ? textual(first, second) : first, second);
        TypedExpr right = narrowed(equality || !second.type().numeric() ? textual(second, first) : second, first);
        SqlType type;
        if (left.is(STRING) != right.is(STRING) && !left.is(VOID) && !right.is(VOID)) {
            SqlType other = (left.is(STRING) ? right : left).type();
            type = other instanceof Decimal ? DOUBLE : other;
        } else if (equality && left.is(BOOLEAN) && right.type().numeric()) {
            type = right.type();
        } else if (equality && right.is(BOOLEAN) && left.type().numeric()) {
            type = left.type();
        } else {
            type = wider(left.type(), right.type(), operator);
        }
        return TypedExpr.of(
                BOOLEAN,
                "#0 " + (operator.equals("<=>") ? "IS NOT DISTINCT FROM" : operator) + " #1",
                Casts.cast(left, type),
                Casts.cast(right, type));
    }

    private static TypedExpr textual(TypedExpr value, TypedExpr other) {
        return other.is(STRING) || other.type() instanceof SourceValues.Members ? value.textual() : value;
    }
}
