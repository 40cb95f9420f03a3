package dq.load.json;

import dq.RunException;
import dq.io.FileChangeDetector;
import dq.result.BadRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * Leaves whole records in the large JSON-lines and CSV files that they came from. Copying every record into the spool takes as
 * long as measuring, although only the bad ones are ever wanted. A row holds a <i>pointer</i> instead, with the record's
 * place, length and checksum. The files are kept open, so they may be renamed, deleted or appended to meanwhile.
 */
public final class RecordsInFiles implements AutoCloseable {
    /** The place of a record that is in no such file. */
    public static final long NOWHERE = -1;

    private static final long LARGE_FILE = 4 << 20;
    private static final int MAX_FILES = 128;

    /** A place is a file's number, followed by this many bits of an offset in the file. */
    private static final int OFFSET_BITS = 48;

    /** A pointer is in Base64, and starts with two zero bytes. No record starts like that, since each is a JSON object. */
    private static final String MARK = "AA";

    private record Open(Path path, FileChannel channel, Function<byte[], String> asJson) {}

    private final List<Open> files = new CopyOnWriteArrayList<>();

    /**
     * Returns the place of the file's first byte, or {@link #NOWHERE} if its records are to be copied.
     *
     * @param asJson turns a record's bytes into a JSON object
     */
    public synchronized long open(Path file, Function<byte[], String> asJson) throws IOException {
        // A file that has been removed since its read began has the length 0.
        if (files.size() == MAX_FILES || file.toFile().length() < LARGE_FILE) {
            return NOWHERE;
        }
        files.add(new Open(file, FileChannel.open(file), asJson));
        return (files.size() - 1L) << OFFSET_BITS;
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    /** Makes a fixed number of pointers at a time. It is faster to encode many together. Not thread-safe. */
    public static final class Pointers {
        /** A multiple of three, so that each pointer has its own characters in Base64. */
        private static final int PLAIN_LENGTH = Short.BYTES + Long.BYTES + 2 * Integer.BYTES;

        static final int LENGTH = PLAIN_LENGTH / 3 * 4;

        private final ByteBuffer plain;
        private final byte[] text;

        public Pointers(int count) {
            plain = ByteBuffer.allocate(count * PLAIN_LENGTH);
            text = new byte[count * LENGTH];
        }

        public Pointers add(long place, byte[] bytes, int start, int end) {
            plain.putShort((short) 0).putLong(place).putInt(end - start).putInt(checksum(bytes, start, end));
            return this;
        }

        /** Returns the added pointers one after another, in an array that the next call overwrites. */
        public byte[] take() {
            Base64.getEncoder().encode(plain.clear().array(), text);
            return text;
        }
    }

    /** Returns the record with its content in place of a pointer. */
    public BadRecord.Located fetch(BadRecord.Located record) {
        String content = record.content();
        if (content == null || !content.startsWith(MARK)) {
            return record;
        }
        ByteBuffer pointer =
                ByteBuffer.wrap(Base64.getDecoder().decode(content)).position(Short.BYTES);
        long place = pointer.getLong();
        Open file = files.get((int) (place >>> OFFSET_BITS));
        ByteBuffer whole = ByteBuffer.allocate(pointer.getInt());
        try {
            int read = 0;
            while (whole.hasRemaining() && read >= 0) {
                read = file.channel.read(whole, place % (1L << OFFSET_BITS) + whole.position());
            }
            if (checksum(whole.array(), 0, whole.position()) != pointer.getInt()) {
                throw FileChangeDetector.changed();
            }
        } catch (IOException e) {
            throw RunException.of("read " + file.path, e);
        }
        return record.with(file.asJson.apply(whole.array()));
    }

    private static int checksum(byte[] bytes, int start, int end) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, end - start);
        return (int) checksum.getValue();
    }

    @Override
    public void close() {
        for (Open file : files) {
            try {
                file.channel.close();
            } catch (IOException e) {
                throw RunException.of("close " + file.path, e);
            }
        }
    }
}
