package dq.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.Tasks;
import dq.Words;
import dq.spi.FileFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** A local copy of a Parquet object that has its footer and the columns in use, and holes in place of the others. */
final class SparseCopy {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
    private static final int MIN_SIZE = 1 << 20;
    private static final int MAX_REQUEST = 8 << 20;
    private static final int PARALLEL_REQUESTS = 8;

    private final FileFormat.StoredObject object;
    private final Path path;
    private final FileMetaData footer;

    /** Returns whether the object is so large that it pays to make several requests for parts of it. */
    static boolean pays(FileFormat.StoredObject object) {
        return object.entry().size() > MIN_SIZE;
    }

    /** Fetches the footer. */
    SparseCopy(FileFormat.StoredObject object, Path path) throws IOException {
        this.object = object;
        this.path = path;
        long end = object.entry().size() - 8;
        byte[] tail = copy(end, 8);
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (!Arrays.equals(tail, 4, 8, MAGIC, 0, 4) || length <= 0 || length > end) {
            throw new IOException("it does not end with a footer; it is cut off, or encrypted");
        }
        write(0, MAGIC);
        footer = Util.readFileMetaData(new ByteArrayInputStream(copy(end - length, length)));
    }

    Path path() {
        return path;
    }

    /** Fetches the chunks of these top-level columns. */
    void fetch(Set<String> columns) {
        ExecutorService requests = Tasks.pool("fetch", PARALLEL_REQUESTS);
        try {
            footer.getRow_groups().stream()
                    .flatMap(group -> group.getColumns().stream())
                    .map(ColumnChunk::getMeta_data)
                    .filter(chunk -> columns.contains(chunk.getPath_in_schema().get(0)))
                    .flatMap(this::requestsFor)
                    .map(requests::submit)
                    .toList()
                    .forEach(Tasks::await);
        } finally {
            requests.shutdownNow();
        }
    }

    private Stream<Runnable> requestsFor(ColumnMetaData chunk) {
        // Some writers give a chunk without a dictionary the dictionary offset 0.
        long start = chunk.getDictionary_page_offset() > 0
                ? Math.min(chunk.getDictionary_page_offset(), chunk.getData_page_offset())
                : chunk.getData_page_offset();
        long end = start + chunk.getTotal_compressed_size();
        return LongStream.iterate(start, offset -> offset < end, offset -> offset + MAX_REQUEST)
                .mapToObj(offset -> () -> {
                    try {
                        copy(offset, (int) Math.min(MAX_REQUEST, end - offset));
                    } catch (IOException e) {
                        throw new RunException(Words.reason(e), e);
                    }
                });
    }

    private byte[] copy(long offset, int length) throws IOException {
        byte[] bytes = object.store().read(object.entry(), offset, length);
        write(offset, bytes);
        return bytes;
    }

    private void write(long offset, byte[] bytes) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(offset);
            file.write(bytes);
        }
    }
}
