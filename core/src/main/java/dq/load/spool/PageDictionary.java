package dq.load.spool;

import dq.io.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * The different texts of a page that has few of them, such as a status. Each value then takes one byte, and both dq and
 * DuckDB examine each different text once instead of once for each row. Not thread-safe.
 */
final class PageDictionary {
    static final int INDEX_BITS = Byte.SIZE;

    private static final int MAX_ENTRIES = 1 << INDEX_BITS;
    private static final int TABLE_BITS = 10;

    /** A text is looked up by its length and three words, which are all of a text up to this length. */
    private static final int WHOLLY_IN_WORDS = 3 * Long.BYTES;

    private record Entry(int index, int length, long head, long middle, long tail) {}

    /** The ranges of the different texts, in the order of their indexes. */
    final ColumnBuffer entries = new ColumnBuffer();

    /** Those texts in the plain encoding, followed by {@link Bytes#SLACK} spare bytes. */
    byte[] texts = {};

    private int size;

    /** A hash table with open addressing. */
    private final @Nullable Entry[] table = new Entry[1 << TABLE_BITS];

    /** Writes the index of each of a column's texts, and adds the new ones. Returns false if they do not all fit. */
    boolean encode(ColumnBuffer column, byte[] bytes, byte[] indexes, int at) {
        for (int i = 0; i < column.count(); i++) {
            Entry entry = find(bytes, column.start(i), column.end(i));
            if (entry == null) {
                return false;
            }
            indexes[at + i] = (byte) entry.index;
        }
        return true;
    }

    /** Returns the ranges of the {@link #texts} that so many indexes stand for. */
    ColumnBuffer decode(byte[] indexes, int count) {
        ColumnBuffer column = new ColumnBuffer();
        for (int i = 0; i < count; i++) {
            column.append(i, entries.number(indexes[i] & 0xFF));
        }
        return column;
    }

    private @Nullable Entry find(byte[] bytes, int start, int end) {
        int length = end - start;
        long head;
        long middle = 0;
        long tail = 0;
        if (length <= Long.BYTES) {
            head = length == 0 ? 0 : Bytes.word(bytes, start, length);
        } else {
            head = Bytes.word(bytes, start);
            middle = Bytes.word(bytes, start + ((length - Long.BYTES) >> 1));
            tail = Bytes.word(bytes, end - Long.BYTES);
        }
        long mixed = head + 5 * middle + 31 * tail;
        int slot = (int) (((mixed ^ (mixed >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - TABLE_BITS));
        for (Entry entry = table[slot]; entry != null; entry = table[slot]) {
            if (((entry.head ^ head) | (entry.middle ^ middle) | (entry.tail ^ tail) | (entry.length ^ length)) == 0
                    && (length <= WHOLLY_IN_WORDS
                            || Arrays.equals(
                                    bytes, start, end, texts, entries.start(entry.index), entries.end(entry.index)))) {
                return entry;
            }
            slot = (slot + 1) & (table.length - 1);
        }
        if (entries.count() < MAX_ENTRIES) {
            table[slot] = new Entry(entries.count(), length, head, middle, tail);
            add(bytes, start, end);
        }
        return table[slot];
    }

    private void add(byte[] bytes, int start, int end) {
        int needed = size + Integer.BYTES + end - start + Bytes.SLACK;
        texts = needed > texts.length ? Arrays.copyOf(texts, 2 * needed) : texts;
        size = ColumnBuffer.copyText(bytes, start, end, texts, size);
        entries.append(entries.count(), ColumnBuffer.text(size - (end - start), size));
    }

    void write(OutputStream out) throws IOException {
        Util.writePageHeader(
                new PageHeader(PageType.DICTIONARY_PAGE, size, size)
                        .setDictionary_page_header(new DictionaryPageHeader(entries.count(), Encoding.PLAIN)),
                out);
        out.write(texts, 0, size);
    }
}
