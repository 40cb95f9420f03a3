package dq.pipeline.tail;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dq.io.Compression;
import dq.io.RecordReader;
import dq.pipeline.PipelineRecord;
import dq.pipeline.SourcePosition;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** One file of a log, held open so that it stays readable if renamed or deleted. It may grow or shrink meanwhile. */
final class LogFile implements Closeable {
    private static final int CHUNK = 1 << 18;
    private static final int CHECKED = 1 << 10;

    /** The value that {@link #checksum} returns for an offset past the end of the file. */
    static final long GONE = -1;

    private final RotatedFiles.Entry entry;
    private final FileChannel channel;
    private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK);

    private LogFile(RotatedFiles.Entry entry, FileChannel channel) {
        this.entry = entry;
        this.channel = channel;
    }

    /**
     * Opens a file. A compressed file is first decompressed into a temporary file.
     *
     * @throws NoSuchFileException if a rotation has moved the file since it was listed
     */
    static LogFile open(RotatedFiles.Entry entry) throws IOException {
        LogFile file = new LogFile(
                entry,
                entry.packed()
                        ? FileChannel.open(Files.createTempFile("dq-log", null), READ, WRITE, DELETE_ON_CLOSE)
                        : FileChannel.open(entry.path()));
        try {
            if (entry.packed()) {
                try (InputStream packed = Files.newInputStream(entry.path());
                        InputStream in = Compression.GZIP.unpack(packed)) {
                    in.transferTo(Channels.newOutputStream(file.channel));
                }
            }
            if (!RotatedFiles.Entry.of(entry.path()).inode().equals(entry.inode())) {
                throw new NoSuchFileException(entry.path().toString());
            }
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** Returns the file's attributes as they were listed when it was opened. */
    RotatedFiles.Entry entry() {
        return entry;
    }

    long size() throws IOException {
        return channel.size();
    }

    /** Checks by checksum that the file has the data before a position. Size would miss truncation and regrowth. */
    boolean holds(SourcePosition.FilePosition place) throws IOException {
        return checksum(place.offset()) == place.checksum();
    }

    long checksum(long offset) throws IOException {
        int length = (int) Math.min(offset, CHECKED);
        CRC32C checksum = new CRC32C();
        for (long from : new long[] {0, offset - length}) {
            if (read(from, length) < length) {
                return GONE;
            }
            checksum.update(chunk.array(), 0, length);
        }
        return checksum.getValue();
    }

    long firstLineChecksum() throws IOException {
        CRC32C checksum = new CRC32C();
        for (int i = 0, length = read(0, CHECKED); i < length && chunk.get(i) != '\n'; i++) {
            checksum.update(chunk.get(i));
        }
        return checksum.getValue();
    }

    /** Returns the end offset of the next batch of complete lines, or {@code from} if no line is complete. */
    long endOfLines(long from) throws IOException {
        for (long start = from; ; start += CHUNK) {
            int length = read(start, CHUNK);
            for (int i = length - 1; i >= 0; i--) {
                if (chunk.get(i) == '\n') {
                    return start + i + 1;
                }
            }
            if (length < CHUNK) {
                return from;
            }
        }
    }

    List<PipelineRecord> lines(long from, long to) throws IOException {
        channel.position(afterHole(from, to));
        RecordReader records = RecordReader.ofLines(new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                long left = to - channel.position();
                return left <= 0 ? -1 : channel.read(ByteBuffer.wrap(into, offset, (int) Math.min(length, left)));
            }
        });
        List<PipelineRecord> lines = new ArrayList<>();
        while (records.next()) {
            lines.add(PipelineRecord.of(records));
        }
        return lines;
    }

    /** Skips the leading zeros left when a writer not in append mode keeps its old offset after a truncation. */
    private long afterHole(long from, long to) throws IOException {
        for (long start = from; from == 0 && start < to; start += CHUNK) {
            int length = read(start, CHUNK);
            for (int i = 0; i < length; i++) {
                if (chunk.get(i) != 0) {
                    return start + i;
                }
            }
        }
        return from == 0 ? to : from;
    }

    private int read(long from, int length) throws IOException {
        chunk.clear().limit(length);
        int read = 0;
        while (read >= 0 && chunk.hasRemaining()) {
            read = channel.read(chunk, from + chunk.position());
        }
        return chunk.position();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
