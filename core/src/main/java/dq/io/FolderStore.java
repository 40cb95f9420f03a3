package dq.io;

import dq.io.local.LocalFolderStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A folder in which files are written atomically. Names are relative paths separated by {@code /}, and missing folders
 * are created. Calls block, and fail with a {@link RunException}. {@code toString} returns the address.
 */
public interface FolderStore extends AutoCloseable {
    /** Writes a file's bytes. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** An exclusive lock on a folder, held until it is closed or the process dies. */
    interface Lock extends AutoCloseable {
        /** Fails if another process has taken over the lock, which can happen on HDFS or S3 while this process is stalled. */
        void confirm();

        @Override
        void close();
    }

    /**
     * Parses an address that must be a path on some file system. Otherwise throws {@link IllegalArgumentException}
     * with a message for the user.
     */
    static Address address(String text, Path base, String what) {
        Address address = Address.parse(text, base);
        if (!address.isPath()) {
            throw new IllegalArgumentException(what + " is a path, on local disk, hdfs:// or s3://");
        }
        return address;
    }

    /** Opens an {@link Address.File} or an {@link Address.Remote}. */
    static FolderStore open(Address address) {
        if (address instanceof Address.Remote remote) {
            return FileSystems.forUri(remote.uri()).orElseThrow().store(remote);
        }
        return new LocalFolderStore(((Address.File) address).path());
    }

    /** Writes or replaces a file. After a crash at any moment, it has either the old content or all of the new. */
    void write(String name, Content content);

    /** Concatenates the parts in order into one file. They must be non-empty and in one folder, and may be removed. */
    default void join(List<String> parts, String name) {
        write(name, out -> {
            for (String part : parts) {
                try (InputStream in = read(part).orElseThrow(() -> new NoSuchFileException(part))) {
                    in.transferTo(out);
                }
            }
        });
    }

    /** Opens the file if it exists. The caller closes the stream. */
    Optional<InputStream> read(String name);

    /**
     * Returns the sorted names in a folder, except those that start with a dot. A missing folder has no names, and ""
     * means the store's own folder.
     */
    List<String> list(String folder);

    /** Removes a file, or a folder with all its contents, if it exists. */
    void delete(String name);

    /** Takes the lock, or returns empty if any process, even this one, holds it. Lock file names start with a dot. */
    Optional<Lock> tryLock();

    @Override
    void close();
}
