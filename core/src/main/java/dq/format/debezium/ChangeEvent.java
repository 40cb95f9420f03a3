package dq.format.debezium;

import org.jspecify.annotations.Nullable;

/**
 * The effect of one change record on the row with its key.
 *
 * @param row a JSON object in UTF-8, or null if the record is a delete
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ChangeEvent(Effect effect, byte @Nullable [] row) {
    public enum Effect {
        ADDS,
        /** The envelope marks the record as an update of an existing row. */
        REPLACES,
        DELETES,
        /** The table was truncated. */
        DELETES_ALL
    }
}
