package dq.io;

import com.github.luben.zstd.Zstd;
import dq.Spelling;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;

/** The compression of a file, as its extension indicates. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD;

    public static final String SUFFIX = "\\.(gz|gzip|zst|zstd)$";

    public static Compression of(String name) {
        String folded = Spelling.fold(name);
        return folded.matches("(?s).*\\.(gz|gzip)") ? GZIP : folded.matches("(?s).*\\.zstd?") ? ZSTD : NONE;
    }

    /**
     * Returns a decompressing stream that fails on any damage. The JDK's gzip reader would mistake a damaged later
     * member for the end of the file.
     */
    public InputStream unpack(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP -> new StrictGzipInputStream(in);
            case ZSTD -> new StrictZstdInputStream(in);
        };
    }

    /** Compresses the bytes into one gzip member or zstd frame. A file may hold any number of these. */
    public byte[] pack(byte[] bytes) throws IOException {
        if (this != GZIP) {
            return this == NONE ? bytes : Zstd.compress(bytes);
        }
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(member)) {
            out.write(bytes);
        }
        return member.toByteArray();
    }
}
