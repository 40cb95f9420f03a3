package dq.sql;

import static java.util.stream.Collectors.joining;

import dq.sql.Expr.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The step of a query that groups its rows. It computes the keys and the aggregates; the rest is computed from those. */
final class Groups {
    private final Inputs inputs;
    private final ExprTranslator rows;
    private final String alias;
    private final List<Expr> written;
    private final List<Typed> keys;
    private final List<String> aggregates;

    Groups(Inputs inputs, ExprTranslator rows, String alias, List<Expr> written) {
        this(inputs, rows, alias, written, rows.keys(written), new ArrayList<>());
    }

    private Groups(
            Inputs inputs,
            ExprTranslator rows,
            String alias,
            List<Expr> written,
            List<Typed> keys,
            List<String> aggregates) {
        this.inputs = inputs;
        this.rows = rows;
        this.alias = alias;
        this.written = written;
        this.keys = keys;
        this.aggregates = aggregates;
    }

    /** For a lambda's body, where a name may be the parameter's. */
    Groups withoutKeys() {
        return new Groups(inputs, rows, alias, List.of(), keys, aggregates);
    }

    private Typed key(int index) {
        return new Typed(alias + ".k" + index, keys.get(index).type(), null);
    }

    /** The key that is this computed expression. */
    Optional<Typed> key(Expr expr) {
        return expr instanceof Expr.Name || expr instanceof Expr.Literal
                ? Optional.empty()
                : IntStream.range(0, written.size())
                        .filter(i -> same(written.get(i), expr))
                        .mapToObj(this::key)
                        .findFirst();
    }

    /** The key that is this column. One that is null in every row needs none. */
    Optional<Typed> key(Typed column) {
        Typed value = column.asKey();
        return IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).sql().equals(value.sql()))
                .mapToObj(this::key)
                .findFirst()
                .or(() -> Optional.of(value).filter(Typed::isNull));
    }

    private boolean same(Expr one, Expr other) {
        if (one.equals(other)) {
            return true;
        } else if (one instanceof Expr.Name first && other instanceof Expr.Name second) {
            Optional<String> column = inputs.find(first.parts()).map(Typed::sql);
            return column.isPresent()
                    && column.equals(inputs.find(second.parts()).map(Typed::sql));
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

    Typed aggregate(Expr.Aggregate call) {
        Typed value = rows.apply(call, "", inputs.order());
        if (!aggregates.contains(value.sql())) {
            aggregates.add(value.sql());
        }
        return new Typed(alias + ".a" + aggregates.indexOf(value.sql()), value.type(), null);
    }

    List<String> order() {
        return IntStream.range(0, keys.size()).mapToObj(i -> key(i).sql()).toList();
    }

    /** What to select from, once every aggregate has been asked for. */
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
