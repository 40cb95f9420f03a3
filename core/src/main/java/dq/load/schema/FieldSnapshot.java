package dq.load.schema;

import dq.engine.Column;
import dq.engine.ColumnStats;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.io.Serializable;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one read saw of a field and its descendants, in a form that can be serialized and merged.
 *
 * @param column the field's column in that read's table, or null if it has none
 * @param unique whether the column is known to have a different text in every row
 * @param integers the values of such a column, if they are known; they show whether it stays unique in a merge
 * @param original the column of that read's table that has the values in their own type, or null if it has none
 */
public record FieldSnapshot(
        long firstId,
        int firstIndex,
        boolean arraySeen,
        @Nullable String column,
        boolean repeated,
        ColumnStats stats,
        boolean unique,
        @Nullable DistinctIntegers integers,
        Column.@Nullable Original original,
        @Nullable ColumnType impliedType,
        @Nullable StoredType storedType,
        SortedMap<String, FieldSnapshot> members,
        SortedMap<String, FieldSnapshot> elements)
        implements Serializable {
    /** Returns this field and all its descendants, in an order that depends only on their names. */
    public Stream<FieldSnapshot> tree() {
        return Stream.concat(
                Stream.of(this),
                Stream.concat(members.values().stream(), elements.values().stream())
                        .flatMap(FieldSnapshot::tree));
    }
}
