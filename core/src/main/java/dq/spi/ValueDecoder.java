package dq.spi;

import dq.value.MalformedRecordException;
import org.jspecify.annotations.Nullable;

/**
 * Decodes Kafka values. A missing schema file or a registry that is down is a {@link dq.RunException}, since it is not
 * the record's fault. For one thread.
 */
public interface ValueDecoder {
    /** The value as the objects that {@link RowWriter#row} takes. A map is a row, and anything else its one column. */
    @Nullable
    Object decode(byte[] value) throws MalformedRecordException;

    /** The value's own bytes if they are JSON already, which spares decoding them twice. Otherwise null. */
    default byte @Nullable [] asJson(byte[] value) throws MalformedRecordException {
        return null;
    }

    /** A record's key, decoded if keys are encoded too. */
    default @Nullable Object decodeKey(byte[] key) throws MalformedRecordException {
        return key;
    }
}
