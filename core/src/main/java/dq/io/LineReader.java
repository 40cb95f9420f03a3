package dq.io;

import java.io.IOException;
import java.io.InputStream;

/** Splits at line ends. A byte-order mark at the start of a line is dropped: joined files have several. */
public final class LineReader extends RecordReader {
    public enum Mode {
        /** Lines end at LF or CRLF; blank ones are passed over, and the ends are left off. */
        RECORDS,
        /** Lines end at LF or CR; every one is given, with its end, since it may lie inside a quoted cell. */
        VERBATIM
    }

    private final Mode mode;

    public LineReader(InputStream in, Mode mode) {
        super(in);
        this.mode = mode;
    }

    @Override
    protected boolean split() throws IOException {
        while (line()) {
            start += markLength(buffer, start, end);
            if (mode == Mode.VERBATIM) {
                return true;
            }
            end -= end > start && buffer[end - 1] == '\n' ? 1 : 0;
            end -= end > start && buffer[end - 1] == '\r' ? 1 : 0;
            for (int i = start; i < end; i++) {
                if (!isSpace(buffer[i])) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean line() throws IOException {
        byte otherEnd = (byte) (mode == Mode.VERBATIM ? '\r' : '\n');
        start = position;
        do {
            byte[] bytes = buffer;
            for (int stop = limit, i = Bytes.skipPrintable(bytes, position, stop);
                    i < stop;
                    i = Bytes.skipPrintable(bytes, i + 1, stop)) {
                if (bytes[i] == '\n' || bytes[i] == otherEnd) {
                    boolean pair = bytes[i] == '\r' && i + 1 < stop && bytes[i + 1] == '\n';
                    position = i + (pair ? 2 : 1);
                    end = position;
                    return true;
                }
            }
            position = limit;
        } while (fill());
        end = limit;
        return end > start;
    }
}
