package dq.io;

import dq.Plugin;
import dq.Plugins;
import dq.io.hdfs.HdfsProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The list of file systems other than the local disk. */
public final class FileSystems {
    private static final FileSystemProvider S3 = new ObjectStore("s3");

    /** Tables that Hadoop's S3 client wrote name their files with its scheme, s3a. */
    private static final Map<String, FileSystemProvider> BY_SCHEME =
            Map.of("hdfs", new HdfsProvider(), "s3", S3, "s3a", S3);

    private FileSystems() {}

    /** Returns the provider for the address's scheme, if there is one. */
    public static Optional<FileSystemProvider> forUri(String uri) {
        return Optional.ofNullable(BY_SCHEME.get(uri.substring(0, Math.max(0, uri.indexOf(':')))));
    }

    /** Returns the schemes whose files are read through an {@link ObjectStoreIO}. */
    public static List<String> objectStoreSchemes() {
        return BY_SCHEME.keySet().stream()
                .filter(scheme -> BY_SCHEME.get(scheme) instanceof ObjectStore)
                .toList();
    }

    /** Returns the plugin that an address needs for its file system, also if it is a table's such as {@code delta:s3://…}. */
    public static Optional<String> pluginIn(String address) {
        return forUri(address.replaceFirst("^\\w+:(?=\\w+://)", ""))
                .filter(ObjectStore.class::isInstance)
                .map(Plugin::name);
    }

    /** An object store, whose plugin is loaded only when it is first read or written. */
    private record ObjectStore(String name) implements FileSystemProvider {
        @Override
        public void check(String uri) {
            if (!uri.matches("\\w+://[\\w.-]+(/\\P{Cntrl}*)?")) {
                throw new IllegalArgumentException("the address is " + name + "://BUCKET/KEY, with no login in it");
            }
        }

        @Override
        public FileIO fileIO(Address.Remote address) {
            return Plugins.require(FileSystemProvider.class, name).fileIO(address);
        }

        @Override
        public FolderStore store(Address.Remote address) {
            return Plugins.require(FileSystemProvider.class, name).store(address);
        }
    }
}
