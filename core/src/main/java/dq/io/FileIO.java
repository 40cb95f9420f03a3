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

/** The files of the local disk or of one HDFS, for reading. */
public interface FileIO extends AutoCloseable {
    /** What a name can be. Links are followed. */
    enum Kind {
        FILE,
        FOLDER,
        /** A named pipe or a device, which can be read only once. */
        PIPE
    }

    /**
     * A file or folder.
     *
     * @param path where it is in the volume
     * @param identity differs from that of a file which takes its place, where the volume can tell
     */
    record Entry(String path, Kind kind, long size, Instant modified, String identity) implements Serializable {
        public String name() {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    /** Opens the volume of an {@link Address.File} or an {@link Address.Remote}. */
    static FileIO of(Address address) {
        return address instanceof Address.Remote remote
                ? FileSystems.forUri(remote.uri()).orElseThrow().volume(remote)
                : new LocalFileIO(((Address.File) address).path());
    }

    /** Where the address points in it. */
    String path();

    Optional<Entry> find(String path) throws IOException;

    /** The folder's entries with those names, sorted. */
    List<Entry> list(Entry folder, Predicate<String> names) throws IOException;

    InputStream open(Entry file) throws IOException;

    /** The file, if it can be read in place. */
    Optional<Path> local(Entry file);

    /** The entry's address, for messages and positions. */
    String addressOf(Entry entry);

    @Override
    void close();
}
