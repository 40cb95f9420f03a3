package dq.load.spool;

import dq.load.schema.Fields;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of the spool's next row group. Each column is one {@link ParquetPage}, because DuckDB skips the values that a
 * filter has ruled out only in pages that are longer than its vectors. Not thread-safe.
 */
final class RowGroupBuffer {
    final ParquetPage ids = new ParquetPage();
    long leastId = Long.MAX_VALUE;
    long greatestId = Long.MIN_VALUE;

    private final Fields fields;
    private final List<ParquetPage> pages = new ArrayList<>();
    private int rows;

    RowGroupBuffer(Fields fields) {
        this.fields = fields;
    }

    /** Adds a copy of the buffer's rows. */
    void add(RowBuffer buffer) {
        for (int slot = 0; slot < buffer.width(); slot++) {
            if (fields.holdsNumbers(slot)) {
                open(slot).addNumbers(buffer.column(slot), rows);
            } else {
                open(slot).addTexts(buffer.column(slot), buffer.bytes(), rows);
            }
        }
        ids.addNumbers(buffer.ids, rows);
        for (int i = 0; i < buffer.rows(); i++) {
            leastId = Math.min(leastId, buffer.ids.number(i));
            greatestId = Math.max(greatestId, buffer.ids.number(i));
        }
        rows += buffer.rows();
    }

    /** Gives each of the last rows a number, in a slot that their buffer left empty. */
    void addToLastRows(int slot, long[] numbers) {
        open(slot).addNumbers(ColumnBuffer.of(numbers), rows - numbers.length);
    }

    private ParquetPage open(int slot) {
        while (pages.size() <= slot) {
            pages.add(new ParquetPage());
        }
        return pages.get(slot);
    }

    ParquetPage page(int slot) {
        return slot < pages.size() ? pages.get(slot) : new ParquetPage();
    }

    int rows() {
        return rows;
    }

    /** Returns the number of slots in use. Higher slots have no values. */
    int width() {
        return pages.size();
    }

    /** Returns roughly how many bytes the rows take without dictionaries. */
    long size() {
        long size = ids.plainSize() + (long) rows * width() / Byte.SIZE;
        for (ParquetPage page : pages) {
            size += page.plainSize();
        }
        return size;
    }

    void reset() {
        ids.reset();
        pages.forEach(ParquetPage::reset);
        leastId = Long.MAX_VALUE;
        greatestId = Long.MIN_VALUE;
        rows = 0;
    }

    /** Gives up the memory of an empty buffer. */
    void release() {
        ids.release();
        pages.forEach(ParquetPage::release);
    }
}
