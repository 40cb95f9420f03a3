package dq.load.spool;

import dq.io.Bytes;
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
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * One column of a row group, built in place as a Parquet page. It holds numbers or texts. Once it has enough texts, it
 * holds their indexes in a {@link PageDictionary} instead, for as long as they fit. Not thread-safe.
 */
final class ParquetPage {
    private static final int SLICE = 1 << 16;
    private static final int LARGEST_SPARE = 4 << 20;

    /** Room for the length of the levels, the width of the indexes, and the header of a run of each. */
    private static final int HEADERS = 16;

    /** A page with fewer values than this is too small to repay any encoding but the plain one. */
    private static final int WORTH_AN_ENCODING = 512;

    /** The arrays of finished spools. A stream loads many small tables, each of which would grow its own. */
    private static final Queue<byte[]> SPARE = new ArrayBlockingQueue<>(16);

    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** The {@link ColumnStatsCollector} bit mask of all the texts that this page has had. */
    long statsMask;

    private final BitSet present = new BitSet(0);
    private @Nullable PageDictionary dictionary;
    private byte[] bytes = {};
    private int size;
    private int count;
    private long plainSize;

    /** Adds a column whose rows start at the given row of the page. Any rows in between are null. */
    void addNumbers(ColumnBuffer column, int firstRow) {
        reserve(column.count() * Long.BYTES);
        column.copyNumbers(bytes, size);
        size += column.count() * Long.BYTES;
        plainSize = size;
        column.markRows(present, firstRow);
        count += column.count();
    }

    /** The same for texts, which are ranges of the given bytes. */
    void addTexts(ColumnBuffer column, byte[] texts, int firstRow) {
        if (count < WORTH_AN_ENCODING && count + column.count() >= WORTH_AN_ENCODING) {
            byte[] earlier = Arrays.copyOf(bytes, size + Bytes.SLACK);
            dictionary = new PageDictionary();
            size = 0;
            add(ColumnBuffer.ofPlain(earlier, count), earlier);
        }
        add(column, texts);
        plainSize = dictionary == null ? size : plainSize + column.plainSize();
        column.markRows(present, firstRow);
        count += column.count();
    }

    private void add(ColumnBuffer column, byte[] texts) {
        PageDictionary known = dictionary;
        if (known != null) {
            int examined = known.entries.count();
            reserve(column.count());
            if (known.encode(column, texts, bytes, size)) {
                size += column.count();
                statsMask = ColumnStatsCollector.addAll(statsMask, known.entries, examined, known.texts);
                return;
            }
            // The dictionary is full, so the page goes back to plain texts.
            ColumnBuffer earlier = known.decode(bytes, size);
            dictionary = null;
            size = 0;
            addPlain(earlier, known.texts);
        }
        addPlain(column, texts);
        statsMask = ColumnStatsCollector.addAll(statsMask, column, 0, texts);
    }

    private void addPlain(ColumnBuffer column, byte[] texts) {
        int length = column.plainSize();
        reserve(length);
        column.copyTexts(texts, bytes, size);
        size += length;
    }

    private void reserve(int length) {
        int needed = size + length + Bytes.SLACK;
        if (bytes.length == 0) {
            bytes = Objects.requireNonNullElse(SPARE.poll(), bytes);
        }
        bytes = needed > bytes.length ? Arrays.copyOf(bytes, Math.max(2 * bytes.length, needed)) : bytes;
    }

    /** Returns how many bytes the values take without a dictionary. */
    long plainSize() {
        return plainSize;
    }

    /** Empties the page, but keeps its {@link #statsMask}. */
    void reset() {
        present.clear();
        dictionary = null;
        size = 0;
        count = 0;
        plainSize = 0;
    }

    /** Gives up the array of a page that has been reset, so that another page may fill it. */
    void release() {
        if (bytes.length > SLICE && bytes.length <= LARGEST_SPARE) {
            SPARE.offer(bytes);
        }
        bytes = new byte[0];
    }

    /** Returns the dictionary that must be written just before the page, if it has one. */
    @Nullable
    PageDictionary dictionary() {
        return dictionary;
    }

    /** Writes a page of so many rows, and returns its encoding. */
    Encoding write(OutputStream out, int rows, Type type) throws IOException {
        ByteBuffer head = levels(rows);
        if (dictionary != null) {
            // Parquet packs indexes in groups of eight.
            int groups = (size + Byte.SIZE - 1) / Byte.SIZE;
            DeltaEncoder.putUnsigned(head.put((byte) PageDictionary.INDEX_BITS), groups * 2L + 1);
            Arrays.fill(bytes, size, groups * Byte.SIZE, (byte) 0);
            return write(out, rows, Encoding.RLE_DICTIONARY, head, bytes, groups * Byte.SIZE);
        }
        byte[] deltas = type == Type.INT64 && count >= WORTH_AN_ENCODING ? DeltaEncoder.encode(bytes, count) : null;
        return deltas == null
                ? write(out, rows, Encoding.PLAIN, head, bytes, size)
                : write(out, rows, Encoding.DELTA_BINARY_PACKED, head, deltas, deltas.length);
    }

    private static Encoding write(
            OutputStream out, int rows, Encoding encoding, ByteBuffer head, byte[] values, int end) throws IOException {
        Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, head.position() + end, head.position() + end)
                        .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)),
                out);
        out.write(head.array(), head.arrayOffset(), head.position());
        // A file stream makes a native copy of whatever it is given at once.
        for (int at = 0; at < end; at += SLICE) {
            out.write(values, at, Math.min(SLICE, end - at));
        }
        return encoding;
    }

    /**
     * Encodes the definition levels, which say which rows have a value. They are a length followed by one run in
     * Parquet's hybrid encoding: repeated ones if there are no nulls, and otherwise packed bits.
     */
    private ByteBuffer levels(int rows) {
        int groups = (rows + Byte.SIZE - 1) / Byte.SIZE;
        ByteBuffer levels = ByteBuffer.allocate(groups + HEADERS).order(ByteOrder.LITTLE_ENDIAN);
        DeltaEncoder.putUnsigned(levels.position(Integer.BYTES), count == rows ? rows * 2L : groups * 2L + 1);
        levels.put(count == rows ? new byte[] {1} : Arrays.copyOf(present.toByteArray(), groups));
        return levels.putInt(0, levels.position() - Integer.BYTES);
    }
}
