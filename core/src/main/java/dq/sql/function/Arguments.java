package dq.sql.function;

import static dq.sql.type.SqlType.Plain.VOID;

import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Coercion;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.List;

/** The arguments of one call. */
public record Arguments(String function, List<TypedExpr> values) {
    int size() {
        return values.size();
    }

    TypedExpr get(int index) {
        return values.get(index);
    }

    TypedExpr as(int index, SqlType type) {
        return Coercion.implicit(values.get(index), type, function);
    }

    /** Returns an optional argument, cast to the type of its default, or the default if it is absent. */
    TypedExpr or(int index, TypedExpr absent) {
        return index < size() ? as(index, absent.type()) : absent;
    }

    TypedExpr number(int index) {
        return Coercion.number(values.get(index), function);
    }

    public TypedExpr array(int index) {
        TypedExpr value = values.get(index);
        if (!value.is(VOID) && !(value.type() instanceof SqlType.Array)) {
            throw new InvalidSqlException(
                    function + " takes an array, not " + value.type().label());
        }
        return value.is(VOID) ? value.as(new SqlType.Array(VOID)) : value;
    }

    String constant(int index) {
        String constant = values.get(index).constant();
        if (constant == null) {
            throw InvalidSqlException.unsupported(function + " unless its argument " + (index + 1) + " is a literal");
        }
        return constant;
    }

    int wholeConstant(int index) {
        if (!constant(index).matches("-?[0-9]{1,4}")) {
            throw new InvalidSqlException(function + " takes a small whole number, not " + constant(index));
        }
        return Integer.parseInt(constant(index));
    }

    List<TypedExpr> unified() {
        return Coercion.unified(values, function);
    }
}
