package dq.io;

import dq.RunException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Splits a byte stream into records without parsing them, so that a broken record cannot affect its neighbours. The
 * current record's bytes are valid until the next call. Not thread-safe.
 */
public abstract class RecordReader {
    /** The maximum length of a record. A longer record is truncated and counts as malformed. */
    public static final int MAX_LENGTH = 32 << 20;

    public static final String TOO_LONG = "longer than 32 MB";

    private final InputStream in;
    public byte[] buffer = new byte[1 << 18];

    /** The bytes from {@code position} to {@code limit} have been read but not yet split into records. */
    public int position;

    public int limit;
    public int start;
    public int end;
    /** An error in the syntax around the current record, such as a missing comma, or null if there is none. */
    public @Nullable String fault;

    /** Returns why the current record is malformed regardless of its content, or null if there is no such reason. */
    public final @Nullable String fault() {
        return isTruncated() ? TOO_LONG : fault;
    }

    /** Returns the current record as readable text for reporting it as malformed. An overlong record is shortened. */
    public final String text() {
        return Utf8.readable(buffer, start, isTruncated() ? start + 1024 : end);
    }

    /** Returns the current record as one line with a line end. Line breaks inside it become spaces. */
    public byte[] asLine() {
        byte[] line = line(start, end);
        for (int i = 0; i < line.length - 1; i++) {
            line[i] = line[i] == '\n' || line[i] == '\r' ? (byte) ' ' : line[i];
        }
        return line;
    }

    /** Copies a range of the buffer, and adds a line end if it lacks one. */
    protected final byte[] line(int from, int to) {
        if (isTruncated()) {
            throw new RunException("Cannot pass on a record that is " + TOO_LONG);
        }
        if (to > from && (buffer[to - 1] == '\n' || buffer[to - 1] == '\r')) {
            return Arrays.copyOfRange(buffer, from, to);
        }
        byte[] line = Arrays.copyOfRange(buffer, from, to + 1);
        line[to - from] = '\n';
        return line;
    }

    private boolean isTruncated;
    private boolean exhausted;
    private long consumed;

    public RecordReader(InputStream in) {
        this.in = in;
    }

    /** Returns a reader of the lines that are not blank, without their line ends. */
    public static RecordReader ofLines(InputStream in) {
        return new LineReader(in, LineReader.Mode.RECORDS);
    }

    /** Moves to the next record, if there is one. */
    public final boolean next() throws IOException {
        fault = null;
        isTruncated = false;
        return split();
    }

    protected abstract boolean split() throws IOException;

    public final byte[] bytes() {
        return buffer;
    }

    public final int start() {
        return start;
    }

    /** Returns how many bytes of the stream come before the current record, which must not be truncated. */
    public final long offset() {
        return consumed - (limit - start);
    }

    public final int end() {
        return end;
    }

    /** Returns whether the record is longer than {@link #MAX_LENGTH}, so that only its beginning is available. */
    public final boolean isTruncated() {
        return isTruncated || end - start > MAX_LENGTH;
    }

    /** Refills the used-up buffer, keeping the bytes from {@code start} on. Returns false at the end of the stream. */
    public final boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        if (limit - start > MAX_LENGTH) {
            isTruncated = true;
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
        consumed += Math.max(read, 0);
        return !exhausted;
    }

    public static boolean isSpace(byte b) {
        return b == ' ' || b == '\t' || b == '\r' || b == '\n';
    }

    /** Returns the length of the UTF-8 byte-order mark at {@code from}, or 0 if there is none. */
    public static int markLength(byte[] bytes, int from, int to) {
        return to - from >= 3
                        && bytes[from] == (byte) 0xEF
                        && bytes[from + 1] == (byte) 0xBB
                        && bytes[from + 2] == (byte) 0xBF
                ? 3
                : 0;
    }
}
