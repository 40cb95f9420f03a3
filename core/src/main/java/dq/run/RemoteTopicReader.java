package dq.run;

import dq.result.Window;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a stream's topic on an engine's workers. This process then sees only each record's offset and timestamp, which
 * is enough to assign records to windows. When a window closes, the engine fetches its records by id.
 */
public interface RemoteTopicReader {
    /**
     * How far one partition has been read.
     *
     * @param next the offset to read next
     * @param seen the first offset whose record has not yet been reported
     */
    record Cursor(int partition, long next, long seen) {}

    /** A late or malformed record, with its row or its fault. It is sent whole, since no window will fetch it. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record UnwindowedRecord(
            byte @Nullable [] value,
            byte @Nullable [] row,
            @Nullable String fault) implements Serializable {}

    /** Receives each partition's records in order. */
    interface Receiver {
        void accept(int partition, long offset, long time, @Nullable UnwindowedRecord unwindowed);
    }

    /**
     * Passes the next records of the given partitions to the receiver.
     *
     * @param ends asks the broker how far each partition can be read
     * @param onTime the range of timestamps that are neither late nor too far ahead
     * @return the next offset of each partition that advanced
     */
    Map<Integer, Long> poll(List<Cursor> cursors, Supplier<Map<Integer, Long>> ends, Window onTime, Receiver records);
}
