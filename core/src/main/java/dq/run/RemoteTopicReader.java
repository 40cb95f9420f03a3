package dq.run;

import dq.result.Window;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Has an engine's own machines read a stream's topic. This process then sees only each record's offset and timestamp,
 * which is all that it takes to assign records to windows. When a window closes, the engine fetches its records by id.
 */
public interface RemoteTopicReader {
    /**
     * How far one partition has been read.
     *
     * @param next the offset to read next
     * @param seen the offset from which records have not been reported
     */
    record Cursor(int partition, long next, long seen) {}

    /** A late or malformed record. It comes whole, since it is reported without a window: its row, or why it has none. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record UnwindowedRecord(
            byte @Nullable [] value,
            byte @Nullable [] row,
            @Nullable String fault) implements Serializable {}

    /** Takes each partition's records in order. */
    interface Receiver {
        void accept(int partition, long offset, long time, @Nullable UnwindowedRecord unwindowed);
    }

    /**
     * Hands over the next records of those partitions.
     *
     * @param ends asks the broker how far each partition can be read
     * @param onTime the timestamps that are neither late nor too far ahead
     * @return the next offset of each partition that moved
     */
    Map<Integer, Long> poll(List<Cursor> cursors, Supplier<Map<Integer, Long>> ends, Window onTime, Receiver records);
}
