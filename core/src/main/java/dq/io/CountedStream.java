package dq.io;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** An input stream that reports to a listener how many bytes have been read. */
public final class CountedStream extends FilterInputStream {
    /** Receives the byte counts. For a pipe, the total is 0 until the pipe ends. */
    public interface Listener {
        void advance(long done, long total);
    }

    private final long total;
    private final Listener listener;
    private long done;

    /** Wraps a file whose progress is not shown. */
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

    /** Returns 0. Buffered readers call this method, and on Java 17 it fails for a named pipe. */
    @Override
    public int available() {
        return 0;
    }
}
