package dq.io.hdfs;

import dq.io.Address;
import dq.io.FileIO;
import dq.io.FileIO.Entry;
import dq.io.FileIO.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Reads the files of one HDFS cluster. */
final class HdfsFileIO implements FileIO {
    private final DistributedFileSystem files;
    private final String cluster;
    private final String start;

    private HdfsFileIO(DistributedFileSystem files, String address) {
        this.files = files;
        int slash = address.indexOf('/', "hdfs://".length());
        cluster = address.substring(0, slash);
        start = address.substring(slash);
    }

    static FileIO open(Address.Remote address) {
        return new HdfsFileIO(HadoopSettings.connect(address, System.getenv("HADOOP_CONF_DIR")), address.uri());
    }

    @Override
    public String path() {
        return start;
    }

    @Override
    public Optional<Entry> find(String path) {
        try {
            return Optional.of(entry(files.getFileStatus(new Path(null, null, path))));
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        } catch (IOException e) {
            throw HdfsFailures.of("read " + cluster + path, e);
        }
    }

    private static Entry entry(FileStatus status) {
        return new Entry(
                status.getPath().toUri().getPath(),
                status.isDirectory() ? Kind.FOLDER : Kind.FILE,
                status.getLen(),
                Instant.ofEpochMilli(status.getModificationTime()),
                "");
    }

    @Override
    public List<Entry> list(Entry folder, Predicate<String> names) {
        try {
            return Stream.of(files.listStatus(new Path(null, null, folder.path())))
                    .map(HdfsFileIO::entry)
                    .filter(entry -> names.test(entry.name()))
                    .sorted(Comparator.comparing(Entry::path))
                    .toList();
        } catch (IOException e) {
            throw HdfsFailures.of("read " + addressOf(folder), e);
        }
    }

    @Override
    public InputStream open(Entry file) {
        try {
            return files.open(new Path(null, null, file.path()));
        } catch (IOException e) {
            throw HdfsFailures.of("read " + addressOf(file), e);
        }
    }

    @Override
    public Optional<java.nio.file.Path> local(Entry file) {
        return Optional.empty();
    }

    @Override
    public String addressOf(Entry entry) {
        return cluster + entry.path();
    }

    @Override
    public void close() {
        try {
            files.close();
        } catch (IOException e) {
            // Nothing was written, so a failure to close loses no data.
        }
    }
}
