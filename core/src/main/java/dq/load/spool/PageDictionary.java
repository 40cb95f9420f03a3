package dq.load.spool;

import dq.io.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
    private static final int TABLE_BITS = 11;

    /** A text is looked up by its length and three words, which are all of a text up to this length. */
    private static final int WHOLLY_IN_WORDS = 3 * Long.BYTES;

    static final class Entry {
        final byte index;

        /** The text, followed by {@link Bytes#SLACK} spare bytes. */
        final byte[] text;

        final int length;
        private final long head;
        private final long middle;
        private final long tail;

        private Entry(int index, byte[] texts, int start, int end, long head, long middle, long tail) {
            this.index = (byte) index;
            text = Arrays.copyOfRange(texts, start, end + Bytes.SLACK);
            length = end - start;
            this.head = head;
            this.middle = middle;
            this.tail = tail;
        }
    }

    /** The entries in the order of their indexes. */
    final List<Entry> all = new ArrayList<>();

    /** A hash table with open addressing. */
    private final @Nullable Entry[] table = new Entry[1 << TABLE_BITS];

    /** Finds or adds a text that is followed by {@link Bytes#SLACK} spare bytes. Returns null if there is no room. */
    @Nullable
    Entry find(byte[] texts, int start, int end) {
        int length = end - start;
        long head;
        long middle = 0;
        long tail = 0;
        if (length <= Long.BYTES) {
            head = length == 0 ? 0 : Bytes.word(texts, start, length);
        } else {
            head = Bytes.word(texts, start);
            middle = Bytes.word(texts, start + ((length - Long.BYTES) >> 1));
            tail = Bytes.word(texts, end - Long.BYTES);
        }
        long mixed = head + 5 * middle + 31 * tail;
        int slot = (int) (((mixed ^ (mixed >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - TABLE_BITS));
        for (Entry entry = table[slot]; entry != null; entry = table[slot]) {
            if (((entry.head ^ head) | (entry.middle ^ middle) | (entry.tail ^ tail) | (entry.length ^ length)) == 0
                    && (length <= WHOLLY_IN_WORDS || Arrays.equals(texts, start, end, entry.text, 0, length))) {
                return entry;
            }
            slot = (slot + 1) & (table.length - 1);
        }
        return all.size() == MAX_ENTRIES
                ? null
                : add(slot, new Entry(all.size(), texts, start, end, head, middle, tail));
    }

    private Entry add(int slot, Entry entry) {
        all.add(entry);
        table[slot] = entry;
        return entry;
    }

    void write(OutputStream out) throws IOException {
        int bytes = all.stream().mapToInt(entry -> Integer.BYTES + entry.length).sum();
        ByteBuffer page = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        all.forEach(entry -> page.putInt(entry.length).put(entry.text, 0, entry.length));
        Util.writePageHeader(
                new PageHeader(PageType.DICTIONARY_PAGE, bytes, bytes)
                        .setDictionary_page_header(new DictionaryPageHeader(all.size(), Encoding.PLAIN)),
                out);
        out.write(page.array());
    }
}
