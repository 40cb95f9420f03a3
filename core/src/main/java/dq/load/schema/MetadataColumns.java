package dq.load.schema;

import dq.load.spool.RowBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values that a record has besides its own: its folder's partition, or what Kafka knows about it. Null is no value. */
public record MetadataColumns(List<Field> fields, List<@Nullable String> values) {
    public static final MetadataColumns NONE = new MetadataColumns(List.of(), List.of());

    /** Where the record has a field of the same name, its own value stands. */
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
