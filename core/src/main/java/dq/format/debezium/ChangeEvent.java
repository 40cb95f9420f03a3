package dq.format.debezium;

import org.jspecify.annotations.Nullable;

/**
 * What one record does to its key.
 *
 * @param row a JSON object in UTF-8, or null if the record deletes
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ChangeEvent(Effect effect, byte @Nullable [] row) {
    public enum Effect {
        ADDS,
        /** The envelope says that there was a row before. */
        REPLACES,
        DELETES,
        /** The table was truncated. */
        DELETES_ALL
    }
}
