package dq.io;

import java.io.IOException;
import java.io.InputStream;

/** Splits a stream into lines. It drops a byte-order mark on any line, because concatenated files have several. */
public final class LineReader extends RecordReader {
    public enum Mode {
        /** Lines end at LF or CRLF. Blank lines are skipped, and line ends are removed. */
        RECORDS,
        /** Lines end at LF or CR. Every line is returned with its line end, which may be part of a quoted cell. */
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
