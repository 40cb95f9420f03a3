package dq.load.spool;

import dq.engine.ColumnStats.Fact;
import dq.io.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch of rows, built in place as a Parquet page of plain-encoded texts or numbers. The current row's
 * value can be replaced or dropped until it is committed. Not thread-safe.
 */
public final class ParquetPage {
    private static final int NULL = -1;
    private static final int SLICE = 1 << 16;
    private static final int LARGEST_SPARE = 4 << 20;

    /** The arrays of finished spools. A stream loads many small tables, each of which would grow its own. */
    private static final Queue<byte[]> SPARE = new ArrayBlockingQueue<>(16);

    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The {@link ColumnStatsCollector} bit mask of this page's texts. */
    long statsMask;

    private final BitSet nulls = new BitSet(0);
    private byte[] bytes;
    private int size;
    private int rows;

    /** The end of the current row's uncommitted value, or {@code NULL} if it has none. */
    private int pending = NULL;

    /** Creates a page that starts with the given number of null rows. */
    ParquetPage(int rows, int capacity) {
        this.rows = rows;
        nulls.set(0, rows);
        bytes = new byte[capacity];
    }

    /** Returns a page of these numbers. */
    static ParquetPage of(long[] numbers) {
        ParquetPage page = new ParquetPage(0, numbers.length * Long.BYTES);
        ByteBuffer.wrap(page.bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .put(numbers);
        page.size = page.bytes.length;
        page.rows = numbers.length;
        return page;
    }

    /** Sets the current row's text, which must be UTF-8 followed by {@link Bytes#SLACK} spare bytes. */
    void put(byte[] text, int start, int end) {
        int length = end - start;
        reserve(length);
        INTS.set(bytes, size, length);
        Bytes.copy(text, start, bytes, size + Integer.BYTES, length);
        pending = size + Integer.BYTES + length;
        statsMask = ColumnStatsCollector.add(statsMask, text, start, end);
    }

    void put(long number) {
        reserve(Long.BYTES);
        LONGS.set(bytes, size, number);
        pending = size + Long.BYTES;
    }

    private void reserve(int length) {
        int needed = size + Integer.BYTES + length + Bytes.SLACK;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, needed));
        }
    }

    boolean has() {
        return pending != NULL;
    }

    /** Returns the length of the current row's encoded value, or 0 if it has none. */
    int pendingLength() {
        return has() ? pending - size : 0;
    }

    /** Copies the current row's encoded value. The array needs {@link Bytes#SLACK} spare bytes after it. */
    void copyPending(byte[] to, int at) {
        Bytes.copy(bytes, size, to, at, pending - size);
    }

    void clear() {
        pending = NULL;
    }

    /** Adds the committed rows of another page. */
    void append(ParquetPage other) {
        if (bytes.length == 0) {
            bytes = Objects.requireNonNullElse(SPARE.poll(), bytes);
        }
        reserve(other.size);
        System.arraycopy(other.bytes, 0, bytes, size, other.size);
        size += other.size;
        for (int from = other.nulls.nextSetBit(0); from >= 0; ) {
            int to = other.nulls.nextClearBit(from);
            nulls.set(rows + from, rows + to);
            from = other.nulls.nextSetBit(to);
        }
        rows += other.rows;
        statsMask |= other.statsMask;
    }

    /** Empties the page, but keeps its {@link #statsMask}. */
    void reset() {
        nulls.clear();
        size = 0;
        rows = 0;
        pending = NULL;
    }

    /** Gives up the array of a page that has been reset, so that another page may fill it. */
    void release() {
        if (bytes.length > SLICE && bytes.length <= LARGEST_SPARE) {
            SPARE.offer(bytes);
        }
        bytes = new byte[0];
    }

    void commit() {
        if (pending == NULL) {
            nulls.set(rows);
        } else {
            size = pending;
            pending = NULL;
        }
        rows++;
    }

    /**
     * Returns the last text if there are no nulls and texts strictly ascend, by length and then bytes; otherwise null.
     *
     * @param previous the text that the page's first text must be greater than
     */
    byte @Nullable [] lastIfRising(byte[] previous) {
        byte[] earlier = previous;
        int start = 0;
        int end = previous.length;
        for (int at = 0; at < size; at = end) {
            int length = (int) INTS.get(bytes, at);
            int text = at + Integer.BYTES;
            if (length < end - start
                    || (length == end - start
                            && Arrays.compareUnsigned(bytes, text, text + length, earlier, start, end) <= 0)) {
                return null;
            }
            earlier = bytes;
            start = text;
            end = text + length;
        }
        return nulls.isEmpty() ? Arrays.copyOfRange(earlier, start, end) : null;
    }

    /** Returns the texts as numbers if there are no nulls and all are {@linkplain Fact#INTEGER integers}; otherwise null. */
    long @Nullable [] integers() {
        if (!nulls.isEmpty() || !ColumnStatsCollector.areIntegers(statsMask)) {
            return null;
        }
        long[] integers = new long[rows];
        for (int row = 0, at = 0; row < rows; row++) {
            int end = at + Integer.BYTES + (int) INTS.get(bytes, at);
            long integer = 0;
            for (at += Integer.BYTES; at < end; at++) {
                integer = 10 * integer + bytes[at] - '0';
            }
            integers[row] = integer;
        }
        return integers;
    }

    /** Returns the dictionary encoding of a page of texts, or null if that does not suit them. */
    @Nullable
    PageDictionary dictionary() {
        return PageDictionary.of(bytes, rows - nulls.cardinality());
    }

    public void write(OutputStream out) throws IOException {
        write(out, Encoding.PLAIN, levels(), bytes, size);
    }

    /** Writes the page as indexes into its dictionary, which must have been written just before. */
    void write(OutputStream out, PageDictionary dictionary) throws IOException {
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        head.writeBytes(levels());
        head.write(PageDictionary.INDEX_BITS);
        writeRunHeader(head, (dictionary.indexes.length / Byte.SIZE) << 1 | 1);
        write(out, Encoding.RLE_DICTIONARY, head.toByteArray(), dictionary.indexes, dictionary.indexes.length);
    }

    private void write(OutputStream out, Encoding encoding, byte[] head, byte[] values, int end) throws IOException {
        int length = head.length + end;
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, length, length)
                        .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)),
                out);
        out.write(head);
        // A file stream makes a native copy of whatever it is given at once.
        for (int at = 0; at < end; at += SLICE) {
            out.write(values, at, Math.min(SLICE, end - at));
        }
    }

    private static void writeRunHeader(ByteArrayOutputStream out, int header) {
        for (int rest = header; rest != 0; rest >>>= 7) {
            out.write(rest > 0x7F ? rest | 0x80 : rest);
        }
    }

    /**
     * Encodes the definition levels, which say which rows have a value. They are a length followed by one run in
     * Parquet's hybrid encoding: repeated ones if there are no nulls, and otherwise packed bits.
     */
    private byte[] levels() {
        int groups = (rows + Byte.SIZE - 1) / Byte.SIZE;
        ByteArrayOutputStream run = new ByteArrayOutputStream();
        run.writeBytes(new byte[Integer.BYTES]);
        writeRunHeader(run, nulls.isEmpty() ? rows << 1 : groups << 1 | 1);
        if (nulls.isEmpty()) {
            run.write(1);
        } else {
            BitSet values = (BitSet) nulls.clone();
            values.flip(0, rows);
            run.writeBytes(Arrays.copyOf(values.toByteArray(), groups));
        }
        byte[] levels = run.toByteArray();
        INTS.set(levels, 0, levels.length - Integer.BYTES);
        return levels;
    }
}
