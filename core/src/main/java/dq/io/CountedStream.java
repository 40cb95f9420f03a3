package dq.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Tells how many of a file's bytes have been read. */
public final class CountedStream extends FilterInputStream {
    /** A pipe's total is 0 until it ends. */
    public interface Listener {
        void advance(long done, long total);
    }

    private final long total;
    private final Listener listener;
    private long done;

    /** For a file whose progress is not shown. */
    public CountedStream(InputStream source) {
        this(source, 0, (done, total) -> {});
    }

    public CountedStream(InputStream source, long total, Listener listener) {
        super(source);
        this.total = total;
        this.listener = listener;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int read = in.read(into, offset, length);
        done += Math.max(read, 0);
        listener.advance(done, read < 0 ? done : total);
        return read;
    }

    /** A buffered reader asks, and Java 17 fails when a named pipe is asked. */
    @Override
    public int available() {
        return 0;
    }
}
