package dq.spi;

import dq.value.MalformedRecordException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Decodes Kafka values. A missing schema file or an unreachable registry causes a {@link dq.RunException}, because the
 * record is not at fault. Each method gets the record's headers too, since they may name its schema. Not thread-safe.
 */
public interface ValueDecoder {
    /** Decodes a value into the objects that {@link RowWriter#row} takes. A map is a row; all else is one column. */
    @Nullable
    Object decode(byte[] value, Headers headers) throws MalformedRecordException;

    /** Returns the value's bytes if they are already JSON, which avoids decoding them twice. Otherwise returns null. */
    default byte @Nullable [] asJson(byte[] value, Headers headers) throws MalformedRecordException {
        return null;
    }

    /** Returns a record's key, decoded if the topic's keys are encoded too. */
    default @Nullable Object decodeKey(byte[] key, Headers headers) throws MalformedRecordException {
        return key;
    }
}
