package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BIGINT;
import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.VOID;

import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Casts;
import dq.sql.type.Coercion;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.List;

/** Translates Spark's array functions. */
public final class ArrayFunctions {
    private ArrayFunctions() {}

    static void addTo(Functions table) {
        table.add("array", 0, Functions.MANY, in -> {
            List<TypedExpr> values = in.unified();
            SqlType type =
                    new SqlType.Array(values.isEmpty() ? VOID : values.get(0).type());
            return TypedExpr.raw(type, "[" + TypedExpr.list(values) + "]").as(type);
        });
        table.add("size, cardinality", 1, 1, in -> TypedExpr.of(INT, "coalesce(len(#0), -1)::INTEGER", in.array(0)));
        table.add("array_size", 1, 1, in -> TypedExpr.of(INT, "len(#0)::INTEGER", in.array(0)));
        table.add(
                "get",
                2,
                2,
                in -> TypedExpr.of(
                        element(in.array(0)),
                        "CASE WHEN #1 >= 0 THEN #0[#1::BIGINT + 1] END",
                        in.array(0),
                        in.as(1, INT)));
        table.add(
                "element_at, try_element_at",
                2,
                2,
                in -> TypedExpr.of(
                        element(in.array(0)),
                        "CASE WHEN #1 = 0 THEN error('element_at counts from 1') ELSE #0[#1] END",
                        in.array(0),
                        in.as(1, INT)));
        table.add(
                "array_contains",
                2,
                2,
                in -> search(
                        in,
                        BOOLEAN,
                        "CASE WHEN list_contains(#0, #1) THEN true WHEN #1 IS NOT NULL AND coalesce(list_count(#0), 0) = len(#0) THEN false END"));
        table.add(
                "array_position",
                2,
                2,
                in -> search(
                        in,
                        BIGINT,
                        "CASE WHEN #0 IS NOT NULL AND #1 IS NOT NULL THEN coalesce(list_position(#0, #1), 0)::BIGINT END"));
        table.add("array_min", 1, 1, in -> TypedExpr.of(element(in.array(0)), "list_min(#0)", in.array(0)));
        table.add("array_max", 1, 1, in -> TypedExpr.of(element(in.array(0)), "list_max(#0)", in.array(0)));
        table.add(
                "array_distinct",
                1,
                1,
                in -> TypedExpr.of(
                        in.array(0).type(),
                        "list_filter(#0, lambda item, place: list_position(#0, item) = place)",
                        in.array(0)));
        table.add(
                "sort_array",
                1,
                2,
                in -> TypedExpr.of(
                        in.array(0).type(),
                        in.size() == 1 || Boolean.parseBoolean(in.constant(1))
                                ? "list_sort(#0, 'ASC', 'NULLS FIRST')"
                                : "list_sort(#0, 'DESC', 'NULLS LAST')",
                        in.array(0)));
        table.add(
                "array_join",
                2,
                2,
                in -> TextFunctions.join(Casts.cast(in.array(0), new SqlType.Array(STRING)), in.as(1, STRING)));
    }

    public static SqlType element(TypedExpr array) {
        return ((SqlType.Array) array.type()).element();
    }

    /**
     * Applies a lambda to each element. A null condition makes exists or forall null, unless another element decides.
     */
    public static TypedExpr overElements(String function, TypedExpr array, String parameter, TypedExpr body) {
        TypedExpr result = function.equals("transform") ? body : Coercion.implicit(body, BOOLEAN, function);
        String lambda = "(#0, lambda " + parameter + ": #1)";
        if (function.equals("filter")) {
            return TypedExpr.of(array.type(), "list_filter" + lambda, array, result);
        }
        TypedExpr mapped = TypedExpr.of(new SqlType.Array(result.type()), "list_transform" + lambda, array, result);
        return function.equals("transform")
                ? mapped
                : TypedExpr.of(
                        BOOLEAN,
                        "CASE WHEN list_contains(#0, #1) THEN #1 WHEN coalesce(list_count(#0), 0) = len(#0) THEN NOT #1 END",
                        mapped,
                        TypedExpr.literal(BOOLEAN, Boolean.toString(function.equals("exists"))));
    }

    /** Looks for a value in an array, after casting both to their common type. */
    private static TypedExpr search(Arguments in, SqlType answer, String template) {
        SqlType own = element(in.array(0));
        SqlType type = Coercion.wider(own, in.get(1).type(), in.function());
        if (type == STRING && own != VOID && !in.get(1).is(VOID) && !in.get(1).is(own)) {
            throw new InvalidSqlException(in.function() + " cannot mix " + own.label() + " and "
                    + in.get(1).type().label() + "; cast one, as in cast(tags as array<string>)");
        }
        return TypedExpr.of(
                answer, template, Casts.cast(in.array(0), new SqlType.Array(type)), Casts.cast(in.get(1), type));
    }
}
