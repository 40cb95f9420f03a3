package dq.io;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Splits a byte stream into records without parsing them, so that a broken one cannot spoil its neighbours. The current
 * record's bytes are valid until the next call. For one thread.
 */
public abstract class RecordReader {
    /** A longer record is cut here and is malformed. */
    public static final int MAX_LENGTH = 32 << 20;

    public static final String TOO_LONG = "longer than 32 MB";

    private final InputStream in;
    public byte[] buffer = new byte[1 << 18];

    /** The bytes read and not yet split are those from {@code position} to {@code limit}. */
    public int position;

    public int limit;
    public int start;
    public int end;
    /** What is wrong with the current record's place among the others, if anything. */
    public @Nullable String fault;

    /** Why the current record is malformed whatever its bytes say, if it is. */
    public final @Nullable String fault() {
        return cut() ? TOO_LONG : fault;
    }

    /** The current record as a malformed one is kept: readable, and only its start if it is too long. */
    public final String text() {
        return Utf8.readable(buffer, start, cut() ? start + 1024 : end);
    }

    private boolean cut;
    private boolean exhausted;

    public RecordReader(InputStream in) {
        this.in = in;
    }

    /** Lines that are not blank, without their line ends. */
    public static RecordReader ofLines(InputStream in) {
        return new LineReader(in, LineReader.Mode.RECORDS);
    }

    /** Moves to the next record, if there is one. */
    public final boolean next() throws IOException {
        fault = null;
        cut = false;
        return split();
    }

    protected abstract boolean split() throws IOException;

    public final byte[] bytes() {
        return buffer;
    }

    public final int start() {
        return start;
    }

    public final int end() {
        return end;
    }

    /** Whether the record was longer than {@link #MAX_LENGTH}, and only its beginning is here. */
    public final boolean cut() {
        return cut || end - start > MAX_LENGTH;
    }

    /** Reads more once the buffer is used up, keeping the bytes from {@code start} on. Returns whether there were any. */
    public final boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        if (limit - start > MAX_LENGTH) {
            cut = true;
            limit = start + (1 << 16);
        }
        if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, limit - start);
            limit -= start;
            start = 0;
        }
        position = limit;
        if (limit == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * limit, MAX_LENGTH + (1 << 18)));
        }
        int read = in.read(buffer, limit, buffer.length - limit);
        exhausted = read < 0;
        limit += Math.max(read, 0);
        return !exhausted;
    }

    public static boolean isSpace(byte b) {
        return b == ' ' || b == '\t' || b == '\r' || b == '\n';
    }

    /** The length of the UTF-8 byte-order mark at that place, or 0. */
    public static int markLength(byte[] bytes, int from, int to) {
        return to - from >= 3
                        && bytes[from] == (byte) 0xEF
                        && bytes[from + 1] == (byte) 0xBB
                        && bytes[from + 2] == (byte) 0xBF
                ? 3
                : 0;
    }
}
