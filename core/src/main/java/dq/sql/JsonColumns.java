package dq.sql;

import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.NestedSql;
import dq.engine.Table;
import dq.sql.analyze.ColumnTexts;
import dq.sql.analyze.TypeInference;
import dq.sql.parse.Names;
import dq.value.FieldPaths;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Resolves a rule's path, such as {@code items[*].qty}, in the JSON text of a column of a query's result. */
final class JsonColumns implements FieldPaths.Tree<JsonColumns.Place> {
    /** A column or a nested field, with a query for all its values. The column's {@code sql} is an expression. */
    record Place(Column column, ColumnTexts texts) {}

    private final List<Column> columns;
    private final String relation;
    private final TypeInference inference;
    private final NestedSql nesting;
    private final Place row;

    private JsonColumns(List<Column> columns, String relation, TypeInference inference) {
        this.columns = columns;
        this.relation = relation;
        this.inference = inference;
        nesting = inference.engine.dialect().nesting();
        row = placeOf(Column.absent("", null));
    }

    /** Returns the nested field that the path refers to, if some row has it. */
    static Optional<Column> follow(String path, List<Column> columns, String relation, TypeInference inference) {
        JsonColumns tree = new JsonColumns(columns, relation, inference);
        List<Column> found = FieldPaths.find(tree, tree.row, path).stream()
                .map(Place::column)
                .filter(column -> !columns.contains(column))
                .toList();
        if (found.size() > 1) {
            throw Names.ambiguous(path);
        }
        return found.stream().findAny();
    }

    private Place placeOf(Column column) {
        return new Place(column, ColumnTexts.of(column.sql(), relation, nesting));
    }

    @Override
    public Stream<Place> members(Place place, Predicate<String> name) {
        if (place.equals(row)) {
            return columns.stream().filter(column -> name.test(column.name())).map(this::placeOf);
        }
        return inference.memberNames(place.texts()).stream()
                .filter(name)
                .map(member -> new Place(
                        inside(place.column(), "." + member, text -> nesting.member(text, member)),
                        place.texts().member(member)));
    }

    @Override
    public Optional<Place> element(Place place, String subscript) {
        Column array = place.column();
        Optional<Column> element = subscript.equals("[*]")
                ? Optional.of(part(
                        array,
                        subscript,
                        every(
                                array.everyElement() ? array.sql() : nesting.list(List.of(array.sql())),
                                inference.engine.dialect()),
                        true))
                : FieldPaths.index(subscript)
                        .map(at -> inside(array, subscript, text -> nesting.element(nesting.elements(text), at)));
        return element.map(found -> new Place(found, place.texts().elements()));
    }

    @Override
    public boolean isOpen(Place place) {
        return place.column().everyElement()
                && inference.engine.count("(" + place.texts().query() + ")") == 0;
    }

    /** Takes one step into a value, or into each element if the path has already gone through {@code [*]}. */
    private Column inside(Column outer, String step, UnaryOperator<String> next) {
        String sql = outer.everyElement()
                ? nesting.map(
                        outer.sql(),
                        item -> "CASE WHEN %1$s = %2$s THEN %1$s ELSE %3$s END"
                                .formatted(item, Table.NO_ARRAY, next.apply(item)))
                : next.apply(outer.sql());
        return part(outer, step, sql, outer.everyElement());
    }

    private static Column part(Column outer, String step, String sql, boolean everyElement) {
        return new Column(outer.path() + step, outer.path() + step, outer.root(), sql, null, everyElement);
    }

    /** Returns SQL that flattens a list of JSON arrays into their elements. An absent array gives one null. */
    private static String every(String arrays, Dialect dialect) {
        NestedSql nesting = dialect.nesting();
        return "flatten("
                + nesting.map(
                        arrays,
                        item -> "CASE WHEN %s IS NULL THEN %s ELSE coalesce(%s, %s) END"
                                .formatted(
                                        item,
                                        nesting.list(List.of(dialect.literal(null))),
                                        nesting.elements(item),
                                        nesting.list(List.of(Table.NO_ARRAY))))
                + ")";
    }
}
