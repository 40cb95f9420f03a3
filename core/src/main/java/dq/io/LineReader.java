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
    private int mark;

    public LineReader(InputStream in, Mode mode) {
        super(in);
        this.mode = mode;
    }

    @Override
    protected boolean split() throws IOException {
        while (line()) {
            mark = markLength(buffer, start, end);
            start += mark;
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

    /** Returns whether the line starts with a byte-order mark. */
    public boolean isMarked() {
        return mark > 0;
    }

    /** Returns the line as it is in the stream, with its byte-order mark and its own line end. */
    @Override
    public byte[] asLine() {
        return line(start - mark, position);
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
