package dq.load.schema;

import java.io.Serializable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The values of a column in which no integer repeats, as a bit for each. Not thread-safe. */
public final class DistinctIntegers implements Serializable {
    private static final int CHUNK_BITS = 12;

    /** The chunks that any column may take. It may take one more for each {@code ROWS_PER_CHUNK} rows, up to a limit. */
    private static final int FREE_CHUNKS = 256;

    private static final int ROWS_PER_CHUNK = 128;
    private static final int MAX_CHUNKS = 1 << 16;

    private final Map<Long, BitSet> chunks = new HashMap<>();
    private long rows;

    /** Adds integers from 0 up. Returns false, and is of no further use, if one repeats or they lie too far apart. */
    public boolean addAll(long[] integers) {
        rows += integers.length;
        long most = Math.min(MAX_CHUNKS, FREE_CHUNKS + rows / ROWS_PER_CHUNK);
        long high = -1;
        BitSet chunk = new BitSet();
        for (long integer : integers) {
            if (integer >>> CHUNK_BITS != high) {
                high = integer >>> CHUNK_BITS;
                chunk = chunks.computeIfAbsent(high, first -> new BitSet(1 << CHUNK_BITS));
            }
            int low = (int) (integer - (high << CHUNK_BITS));
            if (chunk.get(low) || chunks.size() > most) {
                return false;
            }
            chunk.set(low);
        }
        return true;
    }

    /** Adds the integers of another part of the column. Returns false, and is of no further use, if one repeats. */
    public boolean addAll(DistinctIntegers other) {
        for (Map.Entry<Long, BitSet> theirs : other.chunks.entrySet()) {
            BitSet own = chunks.computeIfAbsent(theirs.getKey(), first -> new BitSet());
            if (own.intersects(theirs.getValue()) || chunks.size() > MAX_CHUNKS) {
                return false;
            }
            own.or(theirs.getValue());
        }
        return true;
    }

    public boolean intersects(DistinctIntegers other) {
        return other.chunks.entrySet().stream()
                .anyMatch(theirs -> chunks.containsKey(theirs.getKey())
                        && chunks.get(theirs.getKey()).intersects(theirs.getValue()));
    }
}
