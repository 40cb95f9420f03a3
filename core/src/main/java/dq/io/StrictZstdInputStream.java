package dq.io;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Decompresses zstd frames. Unlike the library's own stream, it fails when a short last frame is truncated. */
final class StrictZstdInputStream extends InputStream {
    private static final int BUFFER = 1 << 17;

    private final InputStream in;
    private final ZstdDecompressCtx context = new ZstdDecompressCtx();
    private final byte[] chunk = new byte[BUFFER];
    private final ByteBuffer packed = ByteBuffer.allocateDirect(BUFFER).limit(0);
    private final ByteBuffer unpacked = ByteBuffer.allocateDirect(BUFFER).limit(0);
    private boolean betweenFrames = true;

    StrictZstdInputStream(InputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        return fill() ? unpacked.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, unpacked.remaining());
        unpacked.get(into, offset, count);
        return count;
    }

    /** Decompresses more bytes if none are left. Returns false at the end of the last frame. */
    private boolean fill() throws IOException {
        while (!unpacked.hasRemaining()) {
            // If the last call filled the buffer, the library may have more output without needing more input.
            boolean holdsMore = unpacked.limit() == BUFFER && !betweenFrames;
            if (!packed.hasRemaining() && !holdsMore) {
                int count = in.read(chunk);
                if (count < 0) {
                    if (betweenFrames) {
                        return false;
                    }
                    throw new EOFException();
                }
                packed.clear().put(chunk, 0, count).flip();
            }
            try {
                betweenFrames = context.decompressDirectByteBufferStream(unpacked.clear(), packed);
            } catch (ZstdException e) {
                throw new IOException("it is damaged, or not zstd", e);
            }
            unpacked.flip();
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        context.close();
        in.close();
    }
}
