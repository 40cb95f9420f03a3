package dq.measure;

import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.Table;
import java.util.List;

/**
 * A table's rows, each repeated for every element of the one column that has {@code [*]}, if there is such a column.
 *
 * @param columns the same columns, each with one value in a row of the relation
 */
public record Elements(String relation, List<Column> columns) {
    private static final String ELEMENT = "_element";

    public static Elements of(Table table, List<Column> columns, Dialect dialect) {
        return new Elements(
                columns.stream()
                        .filter(Column::everyElement)
                        .findAny()
                        .map(list -> "(SELECT * FROM (SELECT *, %s AS %s FROM %s) WHERE %2$s IS DISTINCT FROM %s)"
                                .formatted(
                                        dialect.nesting().rows(list.sql()), ELEMENT, table.relation(), Table.NO_ARRAY))
                        .orElse(table.relation()),
                columns.stream()
                        .map(column -> column.everyElement()
                                ? new Column(column.name(), column.path(), column.root(), ELEMENT, column.type(), false)
                                : column)
                        .toList());
    }
}
