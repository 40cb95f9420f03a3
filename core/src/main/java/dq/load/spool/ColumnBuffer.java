package dq.load.spool;

import dq.io.Bytes;
import java.util.Arrays;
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

    int row(int index) {
        return rows[index];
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
