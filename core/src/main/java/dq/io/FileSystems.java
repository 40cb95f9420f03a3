package dq.io;

import dq.io.hdfs.HdfsProvider;
import java.util.List;
import java.util.Optional;

/** The list of file systems other than the local disk. */
public final class FileSystems {
    private static final List<FileSystemProvider> ALL = List.of(new HdfsProvider());

    private FileSystems() {}

    /** Returns the provider for the address's scheme, if there is one. */
    public static Optional<FileSystemProvider> forUri(String uri) {
        return ALL.stream()
                .filter(provider -> uri.startsWith(provider.scheme() + ":"))
                .findFirst();
    }
}
