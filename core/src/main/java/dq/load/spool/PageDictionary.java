package dq.load.spool;

import java.io.ByteArrayOutputStream;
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
 * The dictionary encoding of a page that has few different texts, such as a status. Each value then takes one byte, and
 * DuckDB checks and converts each different text once instead of once for each row.
 */
final class PageDictionary {
    static final int INDEX_BITS = Byte.SIZE;

    private static final int MAX_ENTRIES = 1 << INDEX_BITS;
    private static final int TABLE_BITS = 11;

    /** A page with fewer values than this is too small to repay a dictionary. */
    private static final int MIN_VALUES = 1024;

    /** The different texts, each after its length. */
    private final ByteArrayOutputStream entries = new ByteArrayOutputStream();

    /** The entry of each value, padded to the groups of eight in which Parquet packs bits. */
    final byte[] indexes;

    /** A hash table with open addressing, which holds each entry's number plus one. */
    private final short[] table = new short[1 << TABLE_BITS];

    private final long[] heads = new long[MAX_ENTRIES];
    private final long[] tails = new long[MAX_ENTRIES];

    /** Where each entry first stands in the page. */
    private final int[] starts = new int[MAX_ENTRIES];

    private int size;

    private PageDictionary(int values) {
        indexes = new byte[(values + Byte.SIZE - 1) / Byte.SIZE * Byte.SIZE];
    }

    /** Encodes so many texts, each of which follows its length. Returns null if a dictionary does not suit them. */
    static @Nullable PageDictionary of(byte[] texts, int values) {
        if (values < MIN_VALUES) {
            return null;
        }
        PageDictionary dictionary = new PageDictionary(values);
        for (int value = 0, at = 0; value < values; value++) {
            int end = at + Integer.BYTES + (int) ParquetPage.INTS.get(texts, at);
            int entry = dictionary.entryOf(texts, at, end);
            if (entry == MAX_ENTRIES) {
                return null;
            }
            dictionary.indexes[value] = (byte) entry;
            at = end;
        }
        return dictionary;
    }

    /** Finds or adds a text with its length. Its first and last eight bytes are all of a short one. */
    private int entryOf(byte[] texts, int at, int end) {
        long mask = -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - (end - at)));
        long head = (long) ParquetPage.LONGS.get(texts, at) & mask;
        long tail = (long) ParquetPage.LONGS.get(texts, Math.max(at, end - Long.BYTES)) & mask;
        long mixed = head + 31 * tail;
        int slot = (int) (((mixed ^ (mixed >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - TABLE_BITS));
        for (; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
            int entry = table[slot] - 1;
            int start = starts[entry];
            if (heads[entry] == head
                    && tails[entry] == tail
                    && (end - at <= 2 * Long.BYTES || Arrays.equals(texts, at, end, texts, start, start + end - at))) {
                return entry;
            }
        }
        if (size == MAX_ENTRIES) {
            return MAX_ENTRIES;
        }
        heads[size] = head;
        tails[size] = tail;
        starts[size] = at;
        entries.write(texts, at, end - at);
        table[slot] = (short) ++size;
        return size - 1;
    }

    void write(OutputStream out) throws IOException {
        Util.writePageHeader(
                new PageHeader(PageType.DICTIONARY_PAGE, entries.size(), entries.size())
                        .setDictionary_page_header(new DictionaryPageHeader(size, Encoding.PLAIN)),
                out);
        entries.writeTo(out);
    }
}
