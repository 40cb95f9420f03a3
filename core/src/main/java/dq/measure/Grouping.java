package dq.measure;

import dq.engine.Column;
import dq.engine.Dialect;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The SQL expressions that divide the rows of a relation into groups.
 *
 * @param forms for each {@code by} column, the expression whose value is the same throughout a group
 * @param labels for each {@code by} column, the expression for its text as the data spells it
 */
public record Grouping(List<String> forms, List<String> labels) {
    public static final Grouping NONE = new Grouping(List.of(), List.of());

    public static Grouping of(List<Column> columns, Dialect dialect) {
        return new Grouping(
                columns.stream().map(column -> column.comparable(dialect)).toList(),
                columns.stream().map(Column::sql).toList());
    }

    /** Returns the same grouping for a relation whose select list includes the items of {@link #select}. */
    public Grouping carried() {
        return new Grouping(names(), SqlLists.names("l", forms.size()));
    }

    /** Returns the select items that carry the grouping columns into another relation. */
    public List<String> select() {
        return SqlLists.concat(SqlLists.aliased(forms, "g"), SqlLists.aliased(labels, "l"));
    }

    public List<String> names() {
        return SqlLists.names("g", forms.size());
    }

    public boolean isWhole() {
        return forms.isEmpty();
    }

    /** Returns a SQL condition that matches the rows of one group. */
    String holds(Group group, Dialect dialect) {
        return SqlLists.all(IntStream.range(0, forms.size())
                .mapToObj(i -> "(" + forms.get(i) + ") IS NOT DISTINCT FROM " + dialect.literal(group.forms.get(i)))
                .toList());
    }
}
