package dq.sql.analyze;

import dq.sql.parse.InvalidSqlException;
import dq.sql.type.Coercion;
import dq.sql.type.SqlType;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Translates UNION, EXCEPT and INTERSECT. Columns are paired by position, and take the first query's names. */
final class SetOperations {
    private SetOperations() {}

    static Relation.Derived combine(String operator, Relation.Derived left, Relation.Derived right) {
        List<Relation.Field> named = left.columns().isEmpty() ? right.columns() : left.columns();
        if (named.isEmpty()) {
            return left;
        }
        List<TypedExpr> first = left.values(named.size());
        List<TypedExpr> second = right.values(named.size());
        if (first.size() != second.size()) {
            throw new InvalidSqlException(
                    operator + " needs as many columns on each side, not " + first.size() + " and " + second.size());
        }
        boolean appended = operator.equals("UNION ALL");
        List<Relation.Field> columns = new ArrayList<>();
        List<String> leftItems = new ArrayList<>();
        List<String> rightItems = new ArrayList<>();
        for (int i = 0; i < named.size(); i++) {
            List<TypedExpr> sides = List.of(first.get(i), second.get(aligned(left, right, i)));
            List<TypedExpr> read = sides.stream().map(TypedExpr::read).toList();
            List<TypedExpr> pair = Coercion.unified(read, operator);
            SqlType type = pair.get(0).type();
            if (!appended && type.numeric() && sides.stream().allMatch(TypedExpr::isStoredText)) {
                // The texts decide which rows are equal. They are then read as the side with the wider numbers is.
                pair = sides;
                type = sides.get(read.get(0).is(type) ? 0 : 1).type();
            }
            leftItems.add(pair.get(0).sql() + " AS u" + i);
            rightItems.add(pair.get(1).sql());
            columns.add(new Relation.Field(named.get(i).name(), new TypedExpr("u" + i, type, null)));
        }
        if (appended) {
            leftItems.add("0 AS side, row_number() OVER (" + left.orderBy() + ") AS place");
            rightItems.add("1, row_number() OVER (" + right.orderBy() + ")");
        }
        return new Relation.Derived(
                "(SELECT %s FROM %s %s SELECT %s FROM %s)"
                        .formatted(
                                String.join(", ", leftItems),
                                left.sql(),
                                operator,
                                String.join(", ", rightItems),
                                right.sql()),
                columns,
                left.open(),
                appended
                        ? List.of("side", "place")
                        : columns.stream().map(column -> column.value().sql()).toList(),
                Optional.empty());
    }

    /**
     * Finds the right side's matching column. JSON fields have no order, so two stars of the same fields pair by name.
     */
    private static int aligned(Relation.Derived left, Relation.Derived right, int place) {
        List<String> own = left.columns().stream().map(Relation.Field::name).toList();
        List<String> other = right.columns().stream().map(Relation.Field::name).toList();
        boolean unordered = !left.open().isEmpty()
                && !right.open().isEmpty()
                && Stream.concat(left.open().stream(), right.open().stream()).anyMatch(table -> !table.hasSchema());
        return unordered
                        && Set.copyOf(own).size() == own.size()
                        && Set.copyOf(own).equals(Set.copyOf(other))
                ? other.indexOf(own.get(place))
                : place;
    }
}
