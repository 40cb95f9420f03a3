package dq.io;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Decompresses a sequence of gzip members. It fails if a member is followed by anything but another member, or the
 * zeros and line breaks with which some tools pad a file.
 */
final class StrictGzipInputStream extends InputStream {
    private final BufferedInputStream in;
    private InputStream member;

    StrictGzipInputStream(InputStream packed) throws IOException {
        in = new BufferedInputStream(packed, 1 << 16);
        member = new GzipCompressorInputStream(in);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = member.read(into, offset, length);
        while (count < 0 && skipPadding()) {
            try {
                member = new GzipCompressorInputStream(in);
            } catch (IOException e) {
                throw new IOException("what follows its gzip data is damaged, or not gzip", e);
            }
            count = member.read(into, offset, length);
        }
        return count;
    }

    /** Returns whether anything follows the padding. */
    private boolean skipPadding() throws IOException {
        int next;
        do {
            in.mark(1);
            next = in.read();
        } while (next == 0 || next == '\n' || next == '\r');
        in.reset();
        return next >= 0;
    }

    @Override
    public void close() throws IOException {
        member.close();
    }
}
