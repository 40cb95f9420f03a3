package dq.source;

import dq.engine.Content;
import dq.value.ColumnType;
import dq.value.StoredType;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a worker saw of a field and of those under it.
 *
 * @param cell its place in a row of the slice's blocks, or {@link Field#NO_SLOT}
 */
record FieldNote(
        long firstId,
        int firstIndex,
        boolean arraySeen,
        int cell,
        Content content,
        @Nullable ColumnType impliedType,
        @Nullable StoredType storedType,
        Map<String, FieldNote> members,
        Map<String, FieldNote> elements)
        implements Serializable {

    /** Gives out the cells in the order of the names, so that a task that runs twice gives the same blocks. */
    static FieldNote of(Field field, Load load, List<Haul.Cell> cells) {
        int cell = Field.NO_SLOT;
        if (field.isStored()) {
            cell = cells.size();
            cells.add(new Haul.Cell(LoadedTable.columnOf(field), Block.Kind.of(field)));
        }
        return new FieldNote(
                field.firstId(),
                field.firstIndex(),
                field.arraySeen,
                cell,
                load.contents.getOrDefault(field, Content.UNKNOWN),
                load.impliedTypes.get(field),
                load.storedTypes.get(field),
                of(field.members, load, cells),
                of(field.elements, load, cells));
    }

    private static Map<String, FieldNote> of(Map<String, Field> fields, Load load, List<Haul.Cell> cells) {
        Map<String, FieldNote> notes = new LinkedHashMap<>();
        new TreeMap<>(fields).forEach((name, field) -> notes.put(name, of(field, load, cells)));
        return notes;
    }
}
