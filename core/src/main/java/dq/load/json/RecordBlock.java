package dq.load.json;

import dq.io.Bytes;
import dq.io.Utf8;
import dq.load.schema.MetadataColumns;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A batch of records for one thread to decode. They are stored in one array, each followed by a line break. */
final class RecordBlock {
    /** The size of a full block. It is small, so that a block and its rows stay in the processor's cache. */
    private static final int FULL = 1 << 18;

    /** Blocks that have grown to their full size. A stream loads many small tables, each of which would grow its own. */
    private static final Queue<RecordBlock> SPARE = new ArrayBlockingQueue<>(8);

    private byte[] bytes = new byte[1 << 12];
    private int size;
    private int count;
    private int[] ends = new int[64];
    private long[] ids = new long[64];
    private long[] times = new long[64];
    private long[] places = new long[64];
    private MetadataColumns[] extras = new MetadataColumns[64];
    private final Map<Integer, String> faults = new HashMap<>();

    private RecordBlock() {}

    static RecordBlock empty() {
        return Objects.requireNonNullElseGet(SPARE.poll(), RecordBlock::new);
    }

    /** Gives up a block that has been reset, so that any thread may fill it again. */
    void release() {
        if (bytes.length <= 2 * FULL) {
            SPARE.offer(this);
        }
    }

    void reset() {
        size = 0;
        count = 0;
        faults.clear();
    }

    void add(long id, long time, MetadataColumns besides, long place, byte[] from, int start, int end) {
        int length = end - start;
        if (size + length + 1 + Bytes.SLACK > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + length + 1 + Bytes.SLACK));
        }
        if (count == ends.length) {
            resize(2 * count);
        }
        System.arraycopy(from, start, bytes, size, length);
        size += length;
        ends[count] = size;
        ids[count] = id;
        places[count] = place;
        extras[count] = besides;
        times[count++] = time;
        bytes[size++] = '\n';
    }

    private void resize(int records) {
        ends = Arrays.copyOf(ends, records);
        ids = Arrays.copyOf(ids, records);
        places = Arrays.copyOf(places, records);
        times = Arrays.copyOf(times, records);
        extras = Arrays.copyOf(extras, records);
    }

    /** Marks a record as malformed before it is decoded. */
    void reject(int record, String cause) {
        faults.putIfAbsent(record, cause);
    }

    /** Rejects the records that are not UTF-8. JSON parsers would accept overlong forms and encoded surrogates. */
    void checkEncoding() {
        if (!Utf8.isValid(bytes, 0, size)) {
            for (int i = 0; i < count; i++) {
                if (!Utf8.isValid(bytes, start(i), end(i))) {
                    reject(i, Utf8.errorMessage(bytes, start(i), end(i)));
                }
            }
        }
    }

    @Nullable
    String fault(int record) {
        return faults.isEmpty() ? null : faults.get(record);
    }

    boolean isFull() {
        return size >= FULL;
    }

    int count() {
        return count;
    }

    int size() {
        return size;
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int record) {
        return record == 0 ? 0 : ends[record - 1] + 1;
    }

    int end(int record) {
        return ends[record];
    }

    long id(int record) {
        return ids[record];
    }

    long place(int record) {
        return places[record];
    }

    long time(int record) {
        return times[record];
    }

    MetadataColumns extras(int record) {
        return extras[record];
    }

    String text(int record) {
        return Utf8.readable(bytes, start(record), end(record));
    }
}
