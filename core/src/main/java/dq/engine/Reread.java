package dq.engine;

import dq.result.OffsetRange;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;

/**
 * What a later read of a source needs, when {@code settle} looks at the differing keys again. It only saves work, so a
 * reader that cannot use it reads everything.
 *
 * @param keys the wanted texts of key columns, by the column's name in the source
 * @param offsets what has been read of a topic, by partition. Only the records after that are wanted
 */
public record Reread(Map<String, Set<String>> keys, Map<String, OffsetRange> offsets) implements Serializable {
    /** Stands for the first read, which needs everything. */
    public static final Reread NONE = new Reread(Map.of(), Map.of());
}
