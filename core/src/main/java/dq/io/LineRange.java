package dq.io;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A stream of the lines that start within a byte range of another stream. Adjacent ranges never share a line. */
public final class LineRange extends InputStream {
    private final InputStream in;

    /** The offset of the range's last byte. The line that contains this byte is the last line. */
    private final long last;

    private long position;
    private boolean ended;

    public LineRange(InputStream whole, long start, long endExclusive) throws IOException {
        in = new BufferedInputStream(whole);
        last = endExclusive - 1;
        if (start > 0) {
            position = start - 1;
            whole.skipNBytes(position);
            int next;
            do {
                next = in.read();
                position++;
            } while (next >= 0 && next != '\n');
            ended = position > last;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int read = ended ? -1 : in.read(into, offset, length);
        for (long i = Math.max(0, last - position); i < read; i++) {
            if (into[offset + (int) i] == '\n') {
                ended = true;
                return (int) i + 1;
            }
        }
        position += read;
        return read;
    }
}
