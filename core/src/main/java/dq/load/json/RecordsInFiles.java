package dq.load.json;

import dq.RunException;
import dq.io.Bytes;
import dq.io.FileChangeDetector;
import dq.load.spool.RowBuffer;
import dq.result.BadRecord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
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

    /** A pointer has three numbers: the length, the offset, and the file's number with the checksum. */
    static final int POINTER_LENGTH = 3 * Long.BYTES;

    /**
     * A pointer is written in digits of so many bits, which are the characters from {@link #ZERO} on. With seven bits,
     * one of the digits would be {@link BadRecord.Located#KEY_END}.
     */
    private static final int DIGIT_BITS = 6;

    /** The digit that every pointer starts with. No record starts like that, since each is a JSON object. */
    private static final char ZERO = '@';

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

    /** Sets a slot of the row to the pointer to a record. */
    public static void putPointer(RowBuffer row, int slot, long place, byte[] bytes, int start, int end) {
        int at = row.reserve(POINTER_LENGTH);
        putNumber(row.bytes(), at, (long) (end - start) << DIGIT_BITS);
        putNumber(row.bytes(), at + Long.BYTES, place);
        putNumber(
                row.bytes(), at + 2 * Long.BYTES, place >>> OFFSET_BITS << Integer.SIZE | checksum(bytes, start, end));
        row.put(slot, at, at + POINTER_LENGTH);
    }

    /** Writes a number's low 48 bits as eight digits, the lowest first. This is several times as fast as Base64. */
    private static void putNumber(byte[] to, int at, long number) {
        long halves = (number & 0xFFFFFFL) | (number & 0xFFFFFF000000L) << 8;
        long quarters = (halves & 0x00000FFF00000FFFL) | (halves & 0x00FFF00000FFF000L) << 4;
        long digits = (quarters & 0x003F003F003F003FL) | (quarters & 0x0FC00FC00FC00FC0L) << 2;
        Bytes.putWord(to, at, digits | Bytes.EACH * ZERO);
    }

    private static long number(String pointer, int index) {
        long number = 0;
        for (int i = Long.BYTES - 1; i >= 0; i--) {
            number = number << DIGIT_BITS | (pointer.charAt(index * Long.BYTES + i) - ZERO);
        }
        return number;
    }

    /** Returns the record with its content in place of a pointer. */
    public BadRecord.Located fetch(BadRecord.Located record) {
        String content = record.content();
        if (content == null || !content.startsWith(String.valueOf(ZERO))) {
            return record;
        }
        long offset = number(content, 1);
        long fileAndChecksum = number(content, 2);
        Open file = files.get((int) (fileAndChecksum >>> Integer.SIZE));
        ByteBuffer whole = ByteBuffer.allocate((int) (number(content, 0) >>> DIGIT_BITS));
        try {
            int read = 0;
            while (whole.hasRemaining() && read >= 0) {
                read = file.channel.read(whole, offset + whole.position());
            }
            if (checksum(whole.array(), 0, whole.position()) != fileAndChecksum % (1L << Integer.SIZE)) {
                throw FileChangeDetector.changed();
            }
        } catch (IOException e) {
            throw RunException.of("read " + file.path, e);
        }
        return record.with(file.asJson.apply(whole.array()));
    }

    private static long checksum(byte[] bytes, int start, int end) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, start, end - start);
        return checksum.getValue();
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
