package dq.io;

import dq.RunException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * Detects that a file was truncated or rewritten in place while it was read. Otherwise the reader would mistake the
 * remainder for the whole file. A file that was only appended to, or replaced by a rename, counts as read completely.
 * Not thread-safe.
 */
public final class FileChangeDetector {
    private final FileIO io;
    private final FileIO.Entry listed;
    private final CRC32C checksum = new CRC32C();
    private long read;

    public FileChangeDetector(FileIO io, FileIO.Entry listed) {
        this.io = io;
        this.listed = listed;
    }

    /** Opens the file, and keeps a count and a checksum of the bytes that are read. */
    public InputStream open() throws IOException {
        return new CountedStream(new CheckedInputStream(io.open(listed), checksum), 0, (done, all) -> read = done);
    }

    /** Fails unless the file still starts with the bytes read through {@link #open}. Returns whether it has grown. */
    public boolean verify() throws IOException {
        if (io instanceof ObjectStoreIO) {
            return false;
        }
        Optional<FileIO.Entry> found = io.find(listed.path());
        if (found.isEmpty() && read < listed.size()) {
            throw changed();
        }
        FileIO.Entry now = found.orElse(listed);
        if (now.equals(listed)
                || now.kind() != FileIO.Kind.FILE
                || !now.identity().equals(listed.identity())) {
            return false;
        }
        CRC32C again = new CRC32C();
        try (InputStream in = new CheckedInputStream(io.open(now), again)) {
            in.skipNBytes(read);
        } catch (EOFException shorter) {
            throw changed();
        }
        if (read < listed.size() || again.getValue() != checksum.getValue()) {
            throw changed();
        }
        return now.size() > listed.size();
    }

    /** Fails if the file has changed in any way. This is for a file that is read in parts or opened more than once. */
    public void requireUnchanged() {
        try {
            if (!io.find(listed.path()).equals(Optional.of(listed))) {
                throw changed();
            }
        } catch (IOException e) {
            throw RunException.of("read " + io.addressOf(listed), e);
        }
    }

    public static IOException changed() {
        return new IOException(
                "it was truncated or rewritten while it was read; run again when its writer has finished");
    }
}
