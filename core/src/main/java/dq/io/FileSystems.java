package dq.io;

import dq.io.hdfs.HdfsProvider;
import java.util.List;
import java.util.Optional;

/** The file systems besides the local disk. */
public final class FileSystems {
    private static final List<FileSystemProvider> ALL = List.of(new HdfsProvider());

    private FileSystems() {}

    /** The one whose scheme the address has, if there is one. */
    public static Optional<FileSystemProvider> forUri(String uri) {
        return ALL.stream()
                .filter(provider -> uri.startsWith(provider.scheme() + ":"))
                .findFirst();
    }
}
