package dq.io.hdfs;

import static java.util.Objects.requireNonNull;

import dq.io.Address;
import dq.io.FileIO;
import dq.io.ObjectStoreIO;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Lets libraries that read through Hadoop, as Iceberg's and Delta's do, read an object store through dq's own client.
 * It is public only so that Hadoop can create it.
 */
public final class ObjectStoreFileSystem extends FileSystem {
    private @Nullable URI bucket;
    private @Nullable ObjectStoreIO store;

    @Override
    public void initialize(URI name, Configuration settings) throws IOException {
        super.initialize(name, settings);
        setConf(settings);
        bucket = URI.create(name.getScheme() + "://" + name.getAuthority());
        store = (ObjectStoreIO) FileIO.of(new Address.Remote(bucket + "/"));
    }

    @Override
    public URI getUri() {
        return requireNonNull(bucket);
    }

    @Override
    public String getScheme() {
        return getUri().getScheme();
    }

    private FileIO.Entry entry(Path file) throws IOException {
        return requireNonNull(store)
                .find(file.toUri().getPath())
                .orElseThrow(() -> new FileNotFoundException(file + " does not exist"));
    }

    private FileStatus status(FileIO.Entry entry) {
        return new FileStatus(
                entry.size(),
                entry.kind() == FileIO.Kind.FOLDER,
                1,
                0,
                entry.modified().toEpochMilli(),
                new Path(getScheme(), getUri().getAuthority(), entry.path()));
    }

    @Override
    public FileStatus getFileStatus(Path file) throws IOException {
        return status(entry(file));
    }

    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
        FileIO.Entry entry = entry(folder);
        return (entry.kind() == FileIO.Kind.FOLDER ? requireNonNull(store).list(entry, name -> true) : List.of(entry))
                .stream().map(this::status).toArray(FileStatus[]::new);
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        return new FSDataInputStream(new RangeStream(requireNonNull(store), entry(file)));
    }

    /** Fetches what is asked for, but at least one block, since readers take a footer in small steps. */
    private static final class RangeStream extends FSInputStream {
        private static final int MIN_BLOCK = 64 << 10;
        private static final int MAX_BLOCK = 8 << 20;

        private final ObjectStoreIO store;
        private final FileIO.Entry file;
        private byte[] block = {};
        private long blockStart;
        private long position;

        RangeStream(ObjectStoreIO store, FileIO.Entry file) {
            this.store = store;
            this.file = file;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (length == 0 || position >= file.size()) {
                return length == 0 ? 0 : -1;
            }
            if (position < blockStart || position >= blockStart + block.length) {
                // A reader that goes straight on gets ever larger blocks.
                int size = Math.min(
                        MAX_BLOCK,
                        Math.max(
                                Math.max(length, MIN_BLOCK),
                                position == blockStart + block.length ? 2 * block.length : 0));
                blockStart = Math.max(0, Math.min(position, file.size() - MIN_BLOCK));
                block = store.read(file, blockStart, (int) Math.min(size, file.size() - blockStart));
            }
            int count = (int) Math.min(length, blockStart + block.length - position);
            System.arraycopy(block, (int) (position - blockStart), into, offset, count);
            position += count;
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public void seek(long to) {
            position = to;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long to) {
            return false;
        }
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path(getUri() + "/");
    }

    @Override
    public void setWorkingDirectory(Path folder) {
        // Every path that reaches this class is absolute.
    }

    private static IOException readOnly() {
        return new IOException("dq reads tables in an object store, but does not write them");
    }

    @Override
    public FSDataOutputStream create(
            Path file,
            FsPermission permission,
            boolean overwrite,
            int buffer,
            short replicas,
            long block,
            Progressable progress)
            throws IOException {
        throw readOnly();
    }

    @Override
    public FSDataOutputStream append(Path file, int buffer, Progressable progress) throws IOException {
        throw readOnly();
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        throw readOnly();
    }

    @Override
    public boolean delete(Path file, boolean recursive) throws IOException {
        throw readOnly();
    }

    @Override
    public boolean mkdirs(Path folder, FsPermission permission) throws IOException {
        throw readOnly();
    }
}
