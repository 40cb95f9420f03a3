package dq.sql.analyze;

import static dq.sql.type.SqlType.Plain.VOID;

import dq.Words;
import dq.engine.duckdb.DuckDbNestedSql;
import dq.sql.parse.InvalidSqlException;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.List;

/** Translates access to the fields and elements of values that are held as JSON text. */
public final class NestedAccess {
    private NestedAccess() {}

    static TypedExpr member(TypedExpr owner, String name) {
        TypedExpr value = owner.read();
        if (value.is(VOID)) {
            return value;
        }
        if (value.type() instanceof SqlType.Array) {
            return value.each(element -> member(element, name).read());
        }
        if (!(value.type() instanceof SqlType.Struct struct)) {
            throw new InvalidSqlException("a " + value.type().label() + " has no field " + Words.quoted(name));
        }
        return struct.member(name)
                .map(member ->
                        TypedExpr.raw(member.getValue(), DuckDbNestedSql.SQL.member(value.sql(), member.getKey())))
                .orElse(TypedExpr.NULL);
    }

    static TypedExpr members(TypedExpr owner, List<String> path) {
        TypedExpr value = owner;
        for (String name : path) {
            value = member(value, name);
        }
        return value;
    }

    /** Returns every field of a struct. */
    static List<Relation.Field> all(TypedExpr owner) {
        TypedExpr value = owner.read();
        if (value.type() instanceof SqlType.Struct struct) {
            return struct.names().stream()
                    .map(name -> new Relation.Field(name, member(value, name)))
                    .toList();
        }
        if (!value.is(VOID)) {
            throw new InvalidSqlException("a " + value.type().label() + " has no fields for * to stand for");
        }
        return List.of();
    }

    public static TypedExpr elements(TypedExpr text, SqlType.Stored element) {
        return TypedExpr.raw(new SqlType.Array(element), DuckDbNestedSql.SQL.elements(text.sql()))
                .each(TypedExpr::read);
    }
}
