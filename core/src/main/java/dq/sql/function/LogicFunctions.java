package dq.sql.function;

import static dq.sql.type.SqlType.Plain.BOOLEAN;
import static dq.sql.type.SqlType.Plain.DOUBLE;
import static dq.sql.type.SqlType.Plain.STRING;
import static dq.sql.type.SqlType.Plain.VOID;
import static java.util.stream.Collectors.joining;

import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Casts;
import dq.sql.type.Coercion;
import dq.sql.type.TypedExpr;
import java.util.List;
import java.util.stream.IntStream;

/** Translates Spark's comparisons, conditionals and null-handling functions. */
final class LogicFunctions {
    private LogicFunctions() {}

    static void addTo(Functions table) {
        table.add("<, <=, >, >=", 2, 2, in -> Coercion.compare(in.function(), in.get(0), in.get(1)));
        table.add("=, <>, <=>", 2, 2, in -> {
            List<TypedExpr> sides = Coercion.verbatim(in.values());
            return Coercion.compare(in.function(), sides.get(0), sides.get(1));
        });
        table.add(
                "and, or",
                2,
                2,
                in -> TypedExpr.of(BOOLEAN, "#0 " + in.function() + " #1", in.as(0, BOOLEAN), in.as(1, BOOLEAN)));
        table.add("not", BOOLEAN, "NOT #0", BOOLEAN);
        table.add("is true", BOOLEAN, "coalesce(#0, false)", BOOLEAN);
        table.add("is false", BOOLEAN, "coalesce(NOT #0, false)", BOOLEAN);
        table.add(
                "isnull",
                1,
                1,
                in -> TypedExpr.of(BOOLEAN, "#0 IS NULL", in.get(0).textual()));
        table.add(
                "isnotnull",
                1,
                1,
                in -> TypedExpr.of(BOOLEAN, "#0 IS NOT NULL", in.get(0).textual()));
        table.add("isnan", BOOLEAN, "coalesce(isnan(#0), false)", DOUBLE);
        table.add("nanvl", DOUBLE, "CASE WHEN isnan(#0) THEN #1 ELSE #0 END", DOUBLE, DOUBLE);
        table.add("in", 2, Functions.MANY, in -> {
            List<TypedExpr> values = Coercion.unified(Coercion.verbatim(in.values()), in.function());
            return TypedExpr.raw(
                    BOOLEAN, values.get(0).sql() + " IN (" + TypedExpr.list(values.subList(1, values.size())) + ")");
        });
        table.add("case", 3, Functions.MANY, LogicFunctions::choice);
        table.add("if", 3, 3, LogicFunctions::choice);
        table.add("coalesce", 1, Functions.MANY, in -> over("coalesce", in.unified()));
        table.add("nvl, ifnull", 2, 2, in -> over("coalesce", in.unified()));
        table.add(
                "nvl2", 3, 3, in -> Functions.call("if", Functions.call("isnotnull", in.get(0)), in.get(1), in.get(2)));
        table.add(
                "nullif",
                2,
                2,
                in -> Functions.call("if", Functions.call("=", in.values()), TypedExpr.NULL, in.get(0)));
        table.add("greatest, least", 2, Functions.MANY, in -> {
            List<TypedExpr> values = in.unified();
            if (values.get(0).is(STRING)
                    && in.values().stream().anyMatch(value -> !value.is(STRING) && !value.is(VOID))) {
                throw new InvalidSqlException(in.function() + " cannot mix text with other types; cast it");
            }
            return over(in.function(), values);
        });
        table.add("try_cast", 2, 2, in -> Casts.strictly(in.get(0), in.get(1)));
    }

    private static TypedExpr over(String function, List<TypedExpr> values) {
        return TypedExpr.raw(values.get(0).type(), function + "(" + TypedExpr.list(values) + ")");
    }

    /** Translates CASE or IF. The arguments are pairs of a condition and its value, followed by the ELSE value. */
    private static TypedExpr choice(Arguments in) {
        int last = in.size() - 1;
        List<TypedExpr> values = Coercion.unified(
                IntStream.rangeClosed(0, last)
                        .filter(i -> i % 2 == 1 || i == last)
                        .mapToObj(in::get)
                        .toList(),
                in.function());
        String branches = IntStream.range(0, last / 2)
                .mapToObj(i -> " WHEN " + in.as(2 * i, BOOLEAN).sql() + " THEN "
                        + values.get(i).sql())
                .collect(joining());
        return TypedExpr.raw(
                values.get(0).type(),
                "CASE" + branches + " ELSE " + values.get(last / 2).sql() + " END");
    }
}
