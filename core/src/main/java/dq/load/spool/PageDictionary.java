package dq.load.spool;

import dq.io.Bytes;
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
        // A hash table with open addressing. An entry starts with its length, so no entry is the start of another.
        byte[][] known = new byte[1 << TABLE_BITS][];
        byte[] numbers = new byte[known.length];
        for (int value = 0, at = 0; value < values; value++) {
            int end = at + Integer.BYTES + (int) ParquetPage.INTS.get(texts, at);
            int slot = hash(texts, at, end);
            while (known[slot] != null && !Bytes.startsWith(texts, at, known[slot], end - at)) {
                slot = (slot + 1) & (known.length - 1);
            }
            if (known[slot] == null) {
                if (dictionary.size == MAX_ENTRIES) {
                    return null;
                }
                known[slot] = Arrays.copyOfRange(texts, at, end + Bytes.SLACK);
                numbers[slot] = (byte) dictionary.size++;
                dictionary.entries.write(texts, at, end - at);
            }
            dictionary.indexes[value] = numbers[slot];
            at = end;
        }
        return dictionary;
    }

    void write(OutputStream out) throws IOException {
        Util.writePageHeader(
                new PageHeader(PageType.DICTIONARY_PAGE, entries.size(), entries.size())
                        .setDictionary_page_header(new DictionaryPageHeader(size, Encoding.PLAIN)),
                out);
        entries.writeTo(out);
    }

    /** Hashes the first and the last eight bytes. */
    private static int hash(byte[] texts, int at, int end) {
        long first = (long) ParquetPage.LONGS.get(texts, at);
        long mixed = end - at < Long.BYTES
                ? first << (Byte.SIZE * (Long.BYTES - (end - at)))
                : first + 31 * (long) ParquetPage.LONGS.get(texts, end - Long.BYTES);
        return (int) (((mixed ^ (mixed >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - TABLE_BITS));
    }
}
