package dq.io.hdfs;

import dq.RunException;
import dq.io.Address;
import dq.io.FolderStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A folder on HDFS. A file is synced on its data nodes, and then atomically renamed over the old file. */
final class HdfsFolderStore implements FolderStore {
    private final Address.Remote address;
    private final DistributedFileSystem files;
    private final String root;

    private HdfsFolderStore(Address.Remote address, DistributedFileSystem files, String root) {
        this.address = address;
        this.files = files;
        this.root = root;
    }

    static FolderStore open(Address.Remote address, @Nullable String settingsFolder) {
        return new HdfsFolderStore(
                address,
                HadoopSettings.connect(address, settingsFolder),
                new Path(address.uri()).toUri().getPath().replaceFirst("/$", ""));
    }

    private Path path(String name) {
        return new Path(null, null, root + "/" + name);
    }

    private RunException failure(String verb, String name, IOException cause) {
        return HdfsFailures.of(verb + " " + address.uri().replaceFirst("/$", "") + "/" + name, cause);
    }

    @Override
    public void write(String name, Content content) {
        int base = name.lastIndexOf('/') + 1;
        // The temporary name is fixed, so that a retry overwrites whatever a crash left behind.
        Path partial = path(name.substring(0, base) + "." + name.substring(base) + ".partial");
        try {
            // Force replication: the folder's policy might ask for erasure coding, and such a file ignores hsync.
            FSDataOutputStream out = files.createFile(partial)
                    .overwrite(true)
                    .recursive()
                    .replicate()
                    .syncBlock()
                    .build();
            // Avoid try-with-resources: closing a broken stream rethrows the same exception, which cannot suppress
            // itself.
            try {
                content.writeTo(out);
                out.hsync();
                out.close();
            } finally {
                IOUtils.closeStream(out);
            }
            files.rename(partial, path(name), Options.Rename.OVERWRITE);
        } catch (IOException e) {
            throw failure("write", name, e);
        }
    }

    /** Concatenates the parts on the name node, which links their blocks without copying any data. */
    @Override
    public void join(List<String> parts, String name) {
        Path first = path(parts.get(0));
        try {
            if (parts.size() > 1) {
                files.concat(first, parts.stream().skip(1).map(this::path).toArray(Path[]::new));
            }
            files.mkdirs(path(name).getParent());
            files.rename(first, path(name), Options.Rename.OVERWRITE);
        } catch (IOException e) {
            throw failure("write", name, e);
        }
    }

    @Override
    public Optional<InputStream> read(String name) {
        try {
            return Optional.of(files.open(path(name)));
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        } catch (IOException e) {
            throw failure("read", name, e);
        }
    }

    @Override
    public List<String> list(String folder) {
        try {
            return Stream.of(files.listStatus(path(folder)))
                    .map(file -> file.getPath().getName())
                    .filter(name -> !name.startsWith("."))
                    .sorted()
                    .toList();
        } catch (FileNotFoundException absent) {
            return List.of();
        } catch (IOException e) {
            throw failure("read", folder, e);
        }
    }

    @Override
    public void delete(String name) {
        try {
            files.delete(path(name), true);
        } catch (IOException e) {
            throw failure("remove", name, e);
        }
    }

    @Override
    public Optional<Lock> tryLock() {
        try {
            return HdfsLock.take(this, files, path(".lock"));
        } catch (IOException e) {
            throw HdfsFailures.of("lock " + address, e);
        }
    }

    @Override
    public void close() {
        try {
            files.close();
        } catch (IOException e) {
            // Every write was complete when it returned, and any remaining lease expires by itself.
        }
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
