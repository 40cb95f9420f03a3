package dq.sql.analyze;

import static java.util.stream.Collectors.joining;

import dq.sql.parse.Expr;
import dq.sql.parse.Expr.Call;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The grouping step of a query. It computes the keys and aggregates, from which everything else is computed. */
final class GroupByStep {
    private final FromClause fromClause;
    private final ExprTranslator rows;
    private final String alias;
    private final List<Expr> written;
    private final List<TypedExpr> keys;
    private final List<String> aggregates;

    GroupByStep(FromClause fromClause, ExprTranslator rows, String alias, List<Expr> written) {
        this(fromClause, rows, alias, written, rows.keys(written), new ArrayList<>());
    }

    private GroupByStep(
            FromClause fromClause,
            ExprTranslator rows,
            String alias,
            List<Expr> written,
            List<TypedExpr> keys,
            List<String> aggregates) {
        this.fromClause = fromClause;
        this.rows = rows;
        this.alias = alias;
        this.written = written;
        this.keys = keys;
        this.aggregates = aggregates;
    }

    /** Returns a copy that matches no key expressions, for a lambda's body, where a name may be the parameter. */
    GroupByStep withoutKeys() {
        return new GroupByStep(fromClause, rows, alias, List.of(), keys, aggregates);
    }

    private TypedExpr key(int index) {
        return new TypedExpr(alias + ".k" + index, keys.get(index).type(), null);
    }

    /** Returns the grouping key that equals this computed expression, if there is one. */
    Optional<TypedExpr> key(Expr expr) {
        return expr instanceof Expr.Name || expr instanceof Expr.Literal
                ? Optional.empty()
                : IntStream.range(0, written.size())
                        .filter(i -> same(written.get(i), expr))
                        .mapToObj(this::key)
                        .findFirst();
    }

    /** Returns the grouping key for this column. A column that is null in every row need not be a key. */
    Optional<TypedExpr> key(TypedExpr column) {
        TypedExpr value = column.asKey();
        return IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).sql().equals(value.sql()))
                .mapToObj(this::key)
                .findFirst()
                .or(() -> Optional.of(value).filter(TypedExpr::isNull));
    }

    private boolean same(Expr one, Expr other) {
        if (one.equals(other)) {
            return true;
        } else if (one instanceof Expr.Name first && other instanceof Expr.Name second) {
            Optional<String> column = fromClause.find(first.parts()).map(TypedExpr::sql);
            return column.isPresent()
                    && column.equals(fromClause.find(second.parts()).map(TypedExpr::sql));
        }
        boolean alike = (one instanceof Call first
                        && other instanceof Call second
                        && first.name().equals(second.name()))
                || (one instanceof Expr.Cast from
                        && other instanceof Expr.Cast to
                        && from.type().equals(to.type()));
        return alike
                && one.children().size() == other.children().size()
                && IntStream.range(0, one.children().size())
                        .allMatch(i ->
                                same(one.children().get(i), other.children().get(i)));
    }

    TypedExpr aggregate(Expr.Aggregate call) {
        TypedExpr value = rows.apply(call, "", fromClause.order());
        if (!aggregates.contains(value.sql())) {
            aggregates.add(value.sql());
        }
        return new TypedExpr(alias + ".a" + aggregates.indexOf(value.sql()), value.type(), null);
    }

    List<String> order() {
        return IntStream.range(0, keys.size()).mapToObj(i -> key(i).sql()).toList();
    }

    /** Returns the grouped subquery to select from. Call it after every aggregate has been added. */
    String sql(String from) {
        List<String> items = new ArrayList<>();
        IntStream.range(0, keys.size()).forEach(i -> items.add(keys.get(i).sql() + " AS k" + i));
        IntStream.range(0, aggregates.size()).forEach(i -> items.add(aggregates.get(i) + " AS a" + i));
        items.add("count(*)");
        String by =
                IntStream.rangeClosed(1, keys.size()).mapToObj(String::valueOf).collect(joining(", "));
        return "(SELECT %s FROM %s%s) %s"
                .formatted(String.join(", ", items), from, keys.isEmpty() ? "" : " GROUP BY " + by, alias);
    }
}
