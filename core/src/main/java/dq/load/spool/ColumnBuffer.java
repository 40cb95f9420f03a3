package dq.load.spool;

import dq.io.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One slot's values in a {@link RowBuffer}, each with the index of its row. A value is a number, or the range of a text
 * among the buffer's bytes. Nulls take no room. Not thread-safe.
 */
public final class ColumnBuffer {
    private int[] rows = {};
    private long[] values = {};
    private int count;

    /** No value before this index belongs to the row that is being built, or to a later row. */
    private int cursor;

    /** Returns a column that has one of these numbers in every row. */
    static ColumnBuffer of(long[] numbers) {
        ColumnBuffer column = new ColumnBuffer();
        column.rows = new int[numbers.length];
        Arrays.setAll(column.rows, row -> row);
        column.values = numbers;
        column.count = numbers.length;
        return column;
    }

    /** Sets the value of the row that is being built. */
    void put(int row, long value) {
        if (count == 0 || rows[count - 1] < row) {
            append(row, value);
            return;
        }
        if (!has(row)) {
            append(row, value);
            System.arraycopy(rows, cursor, rows, cursor + 1, count - 1 - cursor);
            System.arraycopy(values, cursor, values, cursor + 1, count - 1 - cursor);
            rows[cursor] = row;
        }
        values[cursor] = value;
    }

    /** Adds the value of a row that comes after every row that has one. */
    public void append(int row, long value) {
        if (count == rows.length) {
            grow();
        }
        rows[count] = row;
        values[count++] = value;
    }

    /** Returns the value that stands for the text in this range. */
    public static long text(int start, int end) {
        return (long) start << Integer.SIZE | end;
    }

    private void grow() {
        rows = Arrays.copyOf(rows, 4 * count + 4);
        values = Arrays.copyOf(values, rows.length);
    }

    boolean has(int row) {
        return indexOf(row) >= 0;
    }

    /** Returns the index of the value of the row that is being built, or -1 if it has none. */
    int indexOf(int row) {
        while (cursor < count && rows[cursor] < row) {
            cursor++;
        }
        return cursor < count && rows[cursor] == row ? cursor : -1;
    }

    /** Removes the values of this row and of all later ones. */
    void dropFrom(int row) {
        while (count > 0 && rows[count - 1] >= row) {
            count--;
        }
    }

    void reset() {
        count = 0;
        cursor = 0;
    }

    /** Returns the number of values. The methods that follow take an index below it. */
    int count() {
        return count;
    }

    long number(int index) {
        return values[index];
    }

    int start(int index) {
        return (int) (values[index] >>> Integer.SIZE);
    }

    int end(int index) {
        return (int) values[index];
    }

    /** Sets the bit of each row that has a value. The first row has the given bit. */
    void markRows(BitSet bits, int first) {
        if (count > 0 && rows[count - 1] == count - 1) {
            bits.set(first, first + count);
            return;
        }
        for (int i = 0; i < count; i++) {
            bits.set(first + rows[i]);
        }
    }

    /** Writes the numbers in Parquet's plain encoding. */
    void copyNumbers(byte[] to, int at) {
        ByteBuffer.wrap(to)
                .position(at)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .put(values, 0, count);
    }

    /** Returns how many bytes {@link #copyTexts} writes. */
    int plainSize() {
        int size = 0;
        for (int i = 0; i < count; i++) {
            size += Integer.BYTES + end(i) - start(i);
        }
        return size;
    }

    /** Writes the texts in Parquet's plain encoding, each after its length. The array needs {@link Bytes#SLACK} spare bytes. */
    void copyTexts(byte[] texts, byte[] to, int at) {
        for (int i = 0, next = at; i < count; i++) {
            next = copyText(texts, start(i), end(i), to, next);
        }
    }

    /** Writes one such text, and returns where it ends. */
    static int copyText(byte[] texts, int start, int end, byte[] to, int at) {
        ParquetPage.INTS.set(to, at, end - start);
        Bytes.copy(texts, start, to, at + Integer.BYTES, end - start);
        return at + Integer.BYTES + end - start;
    }

    /** Returns the ranges of so many texts that are in the plain encoding. */
    static ColumnBuffer ofPlain(byte[] plain, int count) {
        ColumnBuffer column = new ColumnBuffer();
        for (int i = 0, at = 0; i < count; at = column.end(i++)) {
            column.append(i, text(at + Integer.BYTES, at + Integer.BYTES + (int) ParquetPage.INTS.get(plain, at)));
        }
        return column;
    }

    /**
     * Returns the last text if the texts strictly ascend, by length and then bytes; otherwise null.
     *
     * @param previous the text that the first text must be greater than
     */
    byte @Nullable [] lastIfRising(byte[] texts, byte[] previous) {
        byte[] earlier = previous;
        int start = 0;
        int end = previous.length;
        for (int i = 0; i < count; i++) {
            int longer = end(i) - start(i) - (end - start);
            if (longer < 0
                    || (longer == 0 && Arrays.compareUnsigned(texts, start(i), end(i), earlier, start, end) <= 0)) {
                return null;
            }
            earlier = texts;
            start = start(i);
            end = end(i);
        }
        return Arrays.copyOfRange(earlier, start, end);
    }

    /** Returns the texts as numbers. They must all be {@linkplain Fact#INTEGER integers}. */
    long[] integers(byte[] texts) {
        long[] integers = new long[count];
        for (int i = 0; i < count; i++) {
            integers[i] = Bytes.parseDigits(texts, start(i), end(i));
        }
        return integers;
    }
}
