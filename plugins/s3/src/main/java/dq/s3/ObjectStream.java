package dq.s3;

import dq.Tasks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads an object in blocks. Once the reader is past its first block, several are fetched ahead at once. */
final class ObjectStream extends InputStream {
    /** This is small, since a reader may want only a file's signature. */
    static final int FIRST_BLOCK = 256 << 10;

    private static final int BLOCK = 4 << 20;
    private static final int BLOCKS_AHEAD = 4;

    /** Starts to fetch at most this many bytes. */
    interface Fetcher {
        Future<byte[]> fetch(long offset, int most);
    }

    private final long size;
    private final Fetcher fetcher;
    private final Deque<Future<byte[]>> ahead = new ArrayDeque<>();
    private ByteBuffer block = ByteBuffer.allocate(0);

    /** The offset up to which blocks have been asked for. */
    private long requested;

    ObjectStream(long size, @Nullable Future<byte[]> firstBlock, Fetcher fetcher) {
        this.size = size;
        this.fetcher = fetcher;
        if (firstBlock != null) {
            ahead.add(firstBlock);
            requested = Math.min(size, FIRST_BLOCK);
        }
    }

    private boolean fill() {
        while (!block.hasRemaining()) {
            boolean first = block.capacity() == 0;
            while (requested < size && ahead.size() < (first ? 1 : BLOCKS_AHEAD)) {
                ahead.add(fetcher.fetch(requested, first ? FIRST_BLOCK : BLOCK));
                requested = Math.min(size, requested + (first ? FIRST_BLOCK : BLOCK));
            }
            if (ahead.isEmpty()) {
                return false;
            }
            block = ByteBuffer.wrap(Tasks.await(ahead.remove()));
        }
        return true;
    }

    @Override
    public int read() {
        return fill() ? block.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length == 0 || !fill()) {
            return length == 0 ? 0 : -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(into, offset, count);
        return count;
    }

    /** Skips without a request if nothing is under way, as at the start of a split's range. */
    @Override
    public long skip(long count) throws IOException {
        if (block.hasRemaining() || !ahead.isEmpty() || count <= 0) {
            return super.skip(count);
        }
        long skipped = Math.min(count, size - requested);
        requested += skipped;
        return skipped;
    }

    @Override
    public void close() {
        ahead.forEach(request -> request.cancel(false));
    }
}
