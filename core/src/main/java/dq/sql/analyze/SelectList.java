package dq.sql.analyze;

import static java.util.stream.Collectors.joining;

import dq.engine.Table;
import dq.sql.parse.Expr;
import dq.sql.parse.Select;
import dq.sql.type.TypedExpr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates the last steps of a SELECT: its items, DISTINCT, ORDER BY and LIMIT. Rows keep their order and origin. */
final class SelectList {
    private final boolean distinct;
    private final List<Relation.Field> outputs;
    private final Select.Tail tail;
    private final List<TypedExpr> sortKeys;

    SelectList(boolean distinct, List<Relation.Field> outputs, Select.Tail tail, Function<Expr, TypedExpr> sortKey) {
        this.distinct = distinct;
        this.outputs = outputs.stream()
                .map(field -> distinct
                        ? new Relation.Field(field.name(), field.value().asKey())
                        : field)
                .toList();
        this.tail = tail;
        sortKeys = tail.order().stream().map(Expr.Sort::key).map(sortKey).toList();
    }

    Relation.Derived from(
            String from, List<Table> open, List<String> inputOrder, Optional<Relation.Origin> origin, String originId) {
        Map<String, String> items = new LinkedHashMap<>();
        List<String> names = add(
                items, "f", outputs.stream().map(field -> field.value().sql()).toList());
        List<String> sorts =
                add(items, "s", sortKeys.stream().map(TypedExpr::sql).toList());
        List<String> order = add(items, "o", inputOrder);
        origin.ifPresent(known -> items.put(Table.ID, originId));
        String sql = select(items.entrySet().stream().map(item -> item.getValue() + " AS " + item.getKey()), from);
        if (distinct && !names.isEmpty()) {
            sql = select(
                    items.keySet().stream()
                            .map(name -> names.contains(name) ? name : "min(%1$s) AS %1$s".formatted(name)),
                    sql + " GROUP BY " + String.join(", ", names));
            order = order.size() == 1 ? order : names;
        }
        String by = Stream.concat(
                        IntStream.range(0, sorts.size())
                                .mapToObj(i ->
                                        sorts.get(i) + " " + tail.order().get(i).direction()),
                        order.stream())
                .collect(joining(", "));
        if (tail.cuts()) {
            sql = "(SELECT * FROM %s%s%s OFFSET %s)"
                    .formatted(
                            sql,
                            by.isEmpty() ? "" : " ORDER BY " + by,
                            tail.limit().isPresent() ? " LIMIT " + tail.limit().getAsLong() : "",
                            tail.offset());
        }
        if (!sorts.isEmpty()) {
            sql = "(SELECT *, row_number() OVER (ORDER BY %s) AS place FROM %s)".formatted(by, sql);
            order = List.of("place");
        }
        List<Relation.Field> columns = IntStream.range(0, names.size())
                .mapToObj(i -> new Relation.Field(
                        outputs.get(i).name(),
                        new TypedExpr(names.get(i), outputs.get(i).value().type(), null)))
                .toList();
        return new Relation.Derived(sql, columns, List.copyOf(open), order, origin);
    }

    private static List<String> add(Map<String, String> items, String prefix, List<String> values) {
        List<String> names =
                IntStream.range(0, values.size()).mapToObj(i -> prefix + i).toList();
        IntStream.range(0, values.size()).forEach(i -> items.put(names.get(i), values.get(i)));
        return names;
    }

    private static String select(Stream<String> items, String from) {
        String list = items.collect(joining(", "));
        return "(SELECT " + (list.isEmpty() ? "1" : list) + " FROM " + from + ")";
    }
}
