package dq.io;

import dq.io.local.LocalFileIO;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Read access to the files of one file system, such as the local disk or an HDFS cluster. */
public interface FileIO extends AutoCloseable {
    /** The kind of a directory entry. Links are followed. */
    enum Kind {
        FILE,
        FOLDER,
        /** A named pipe or a device, which can be read only once. */
        PIPE
    }

    /**
     * A file or folder.
     *
     * @param path its path within the file system
     * @param identity a key that changes when another file replaces this one, if the file system provides such a key
     */
    record Entry(String path, Kind kind, long size, Instant modified, String identity) implements Serializable {
        public String name() {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    /** Opens the file system of an {@link Address.File} or an {@link Address.Remote}. */
    static FileIO of(Address address) {
        return address instanceof Address.Remote remote
                ? FileSystems.forUri(remote.uri()).orElseThrow().fileIO(remote)
                : new LocalFileIO(((Address.File) address).path());
    }

    /** Returns the path that the address names within this file system. */
    String path();

    Optional<Entry> find(String path) throws IOException;

    /** Returns the folder's entries whose names pass the predicate, sorted. */
    List<Entry> list(Entry folder, Predicate<String> names) throws IOException;

    InputStream open(Entry file) throws IOException;

    /** Returns the file's local path, if it can be read in place. */
    Optional<Path> local(Entry file);

    /** Returns the entry's address, for use in messages and positions. */
    String addressOf(Entry entry);

    @Override
    void close();
}
