package dq.load.schema;

import dq.engine.ColumnStats;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.io.Serializable;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one read saw of a field and of those under it.
 *
 * @param column its column in the table of that read, or null if it has none
 * @param unique whether every row is known to have a text of its own there
 */
public record FieldSnapshot(
        long firstId,
        int firstIndex,
        boolean arraySeen,
        @Nullable String column,
        boolean repeated,
        ColumnStats stats,
        boolean unique,
        @Nullable ColumnType impliedType,
        @Nullable StoredType storedType,
        SortedMap<String, FieldSnapshot> members,
        SortedMap<String, FieldSnapshot> elements)
        implements Serializable {
    /** This field and all under it, in an order that depends only on their names. */
    public Stream<FieldSnapshot> tree() {
        return Stream.concat(
                Stream.of(this),
                Stream.concat(members.values().stream(), elements.values().stream())
                        .flatMap(FieldSnapshot::tree));
    }
}
