package dq.load.schema;

import dq.load.spool.RowBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values that accompany a record, such as its partition folder's values or its Kafka key. Null means no value. */
public record MetadataColumns(List<Field> fields, List<@Nullable String> values) {
    public static final MetadataColumns NONE = new MetadataColumns(List.of(), List.of());

    /** Adds the values to the row. If the record has its own field of the same name, that field's value wins. */
    public void fill(RowBuffer row) {
        for (int i = 0; i < fields.size(); i++) {
            String value = values.get(i);
            int slot = fields.get(i).slot;
            if (value != null && slot != Field.NO_SLOT && !row.has(slot)) {
                row.put(slot, value);
            }
        }
    }
}
