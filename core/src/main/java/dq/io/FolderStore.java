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
 * A folder. Names are relative paths with {@code /} between their parts, and missing folders are made. Calls block,
 * and fail with a {@link RunException}. Its {@code toString} is its address.
 */
public interface FolderStore extends AutoCloseable {
    /** Writes a file's bytes. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** The sole right to a folder, until it is closed or the process dies. */
    interface Lock extends AutoCloseable {
        /** Fails if another process has taken the lock over, as it can on HDFS while this one stands still. */
        void confirm();

        @Override
        void close();
    }

    /** Reads the address of something on local disk or HDFS. Throws {@link IllegalArgumentException} with a message for the user. */
    static Address address(String text, Path base, String what) {
        Address address = Address.parse(text, base);
        if (!address.isPath()) {
            throw new IllegalArgumentException(what + " is a path, on local disk or hdfs://");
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

    /** Writes or replaces a file. After a crash at any moment, the name has the old content or all of the new. */
    void write(String name, Content content);

    /** Makes a file of those, which are in one folder and not empty, in that order. They may be gone afterwards. */
    default void join(List<String> parts, String name) {
        write(name, out -> {
            for (String part : parts) {
                try (InputStream in = read(part).orElseThrow(() -> new NoSuchFileException(part))) {
                    in.transferTo(out);
                }
            }
        });
    }

    /** The file's bytes, if it exists. The caller closes the stream. */
    Optional<InputStream> read(String name);

    /** The names in a folder, sorted, without those that start with a dot; none if it is missing. "" is the store itself. */
    List<String> list(String folder);

    /** Removes a file, or a folder with all in it, if it exists. */
    void delete(String name);

    /** Takes the lock, which is kept in names that start with a dot; empty if another process, or this one, holds it. */
    Optional<Lock> tryLock();

    @Override
    void close();
}
