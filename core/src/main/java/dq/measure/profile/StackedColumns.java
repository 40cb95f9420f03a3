package dq.measure.profile;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.engine.Dialect;
import dq.engine.Table;
import dq.measure.Group;
import dq.measure.Grouping;
import dq.measure.SharedScan;
import dq.measure.SqlLists;
import dq.sql.TableView;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Several columns of one type, stacked into one, with the column's number as a further grouping column. A wide table is
 * profiled this way, because a few queries for each of its columns would take far longer to plan than to run.
 *
 * @param field the stacked column, with its table and its groups
 */
record StackedColumns(List<NestedFields.Field> members, NestedFields.Field field) {
    /** A table with up to this many columns is profiled one column at a time. */
    static final int FEW = 32;

    private record Kind(String relation, Optional<ColumnType> type, StoredType stored, boolean plain) {}

    /** Stacks the fields, with as many together as keeps the number of groups within its limit. */
    static List<StackedColumns> of(List<NestedFields.Field> fields, Grouping asked, int groups, Dialect dialect) {
        int most = Math.max(1, SharedScan.MAX_GROUPS / Math.max(1, groups));
        List<StackedColumns> stacks = new ArrayList<>();
        fields.stream()
                .collect(groupingBy(
                        field -> new Kind(
                                field.table().relation(),
                                Optional.ofNullable(field.column().type()),
                                field.column().stored(),
                                field.column().stats().plain()),
                        LinkedHashMap::new,
                        toList()))
                .values()
                .forEach(alike -> {
                    for (int from = 0; from < alike.size(); from += most) {
                        stacks.add(of(alike.subList(from, Math.min(from + most, alike.size())), asked, dialect));
                    }
                });
        return stacks;
    }

    private static StackedColumns of(List<NestedFields.Field> members, Grouping asked, Dialect dialect) {
        NestedFields.Field first = members.get(0);
        Grouping by = first.grouping(asked);
        String place = "g" + by.forms().size();
        String relation = "(SELECT %s%s, CAST(place AS STRING) AS %s, text FROM (SELECT %1$s%s, %s FROM %s))"
                .formatted(
                        Table.NOTHING,
                        SqlLists.more(by.names()),
                        place,
                        SqlLists.more(SqlLists.aliased(by.forms(), "g")),
                        dialect.nesting()
                                .numberedRows(
                                        members.stream()
                                                .map(member -> member.column().sql())
                                                .toList(),
                                        "place",
                                        "text"),
                        first.table().relation());
        ColumnStats stats = members.stream()
                .map(member -> member.column().stats())
                .reduce(ColumnStats::and)
                .orElseThrow();
        Column column = new Column(
                "",
                "",
                "",
                "text",
                first.column().type(),
                false,
                stats,
                first.column().stored(),
                null,
                null);
        List<String> names = SqlLists.concat(by.names(), List.of(place));
        return new StackedColumns(
                members,
                new NestedFields.Field(
                        column,
                        TableView.ofAll(first.table(), relation, UnaryOperator.identity()),
                        new Grouping(names, names),
                        NestedFields.Shape.SCALAR,
                        0));
    }

    /** Returns the field that a group of the stacked column belongs to. */
    NestedFields.Field memberOf(Group stacked) {
        return members.get(Integer.parseInt(requireNonNull(stacked.forms.get(stacked.forms.size() - 1))));
    }
}
