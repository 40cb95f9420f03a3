package dq.load.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.io.Bytes;
import dq.load.schema.Field;
import dq.load.schema.Fields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds rows for the spool, with one {@link ParquetPage} per slot. Slots are set in any order. Not thread-safe. */
public final class RowBuffer {
    final ParquetPage ids;
    long leastId = Long.MAX_VALUE;
    long greatestId = Long.MIN_VALUE;

    private final Fields fields;
    private final int capacity;
    private final @Nullable RowHasher hasher;
    private final Map<Integer, List<String>> lists = new HashMap<>();
    private @Nullable ParquetPage[] pages = {};
    private byte[] text = new byte[256];
    private int rows;
    private long size;
    private boolean begun;

    /** Creates an empty buffer. The capacity is an estimate of the total bytes of all values. */
    public RowBuffer(Fields fields, int capacity) {
        this.fields = fields;
        this.capacity = capacity;
        ids = newPage();
        hasher = fields.hashSlot == Field.NO_SLOT ? null : new RowHasher(fields, this);
    }

    private ParquetPage newPage() {
        return new ParquetPage(rows, capacity / (4 + fields.slots()));
    }

    /** Moves another buffer's rows to this one, with further pages for some slots that it leaves empty. */
    void take(RowBuffer other, Map<Integer, ParquetPage> further) {
        further.keySet().forEach(this::open);
        for (int slot = 0; slot < Math.max(width(), other.width()); slot++) {
            open(slot).append(further.containsKey(slot) ? further.get(slot) : other.page(slot));
        }
        ids.append(other.ids);
        leastId = Math.min(leastId, other.leastId);
        greatestId = Math.max(greatestId, other.greatestId);
        rows += other.rows;
        size += other.size;
        other.reset();
    }

    void reset() {
        ids.reset();
        Stream.of(pages).filter(Objects::nonNull).forEach(ParquetPage::reset);
        leastId = Long.MAX_VALUE;
        greatestId = Long.MIN_VALUE;
        rows = 0;
        size = 0;
    }

    /** Gives up the memory of an empty buffer. */
    void release() {
        ids.release();
        Stream.of(pages).filter(Objects::nonNull).forEach(ParquetPage::release);
    }

    int rows() {
        return rows;
    }

    /** Returns roughly how many bytes have been added. */
    public long size() {
        return size + (long) rows * (Long.BYTES + pages.length / Byte.SIZE);
    }

    /** Returns the number of slots in use. Higher slots have no values. */
    int width() {
        return pages.length;
    }

    /** Returns the page with a slot's values. */
    public ParquetPage page(int slot) {
        ParquetPage page = slot < pages.length ? pages[slot] : null;
        return page == null ? new ParquetPage(rows, 0) : page;
    }

    ParquetPage open(int slot) {
        ParquetPage page = slot < pages.length ? pages[slot] : null;
        if (page == null) {
            pages = Arrays.copyOf(pages, Math.max(pages.length, slot + 1));
            page = newPage();
            pages[slot] = page;
        }
        return page;
    }

    /** Starts a row, dropping one that was not committed. */
    public void begin() {
        if (begun) {
            for (int slot = 0; slot < pages.length; slot++) {
                clear(slot);
            }
            lists.clear();
        }
        begun = true;
    }

    public void put(int slot, char[] chars, int offset, int length) {
        byte[] ascii = room(length);
        for (int i = 0; i < length; i++) {
            char c = chars[offset + i];
            if (c > 0x7F) {
                put(slot, new String(chars, offset, length));
                return;
            }
            ascii[i] = (byte) c;
        }
        put(slot, ascii, 0, length);
    }

    /** Sets a slot's text, which must be UTF-8 followed by {@link Bytes#SLACK} spare bytes. */
    public void put(int slot, byte[] utf8, int start, int end) {
        size += Integer.BYTES + end - start;
        open(slot).put(utf8, start, end);
    }

    public void put(int slot, String value) {
        byte[] utf8 = utf8(value);
        System.arraycopy(utf8, 0, room(utf8.length), 0, utf8.length);
        put(slot, text, 0, utf8.length);
    }

    /** Sets a number, in a slot for which {@link Fields#holdsNumbers} is true. */
    public void put(int slot, long number) {
        open(slot).put(number);
    }

    /** Adds an item to the slot's list. */
    public void append(int slot, String item) {
        lists.computeIfAbsent(slot, any -> new ArrayList<>()).add(item);
    }

    public boolean has(int slot) {
        ParquetPage page = slot < pages.length ? pages[slot] : null;
        return page != null && page.has();
    }

    /** Makes a slot null again. */
    public void clear(int slot) {
        if (slot >= 0 && has(slot)) {
            open(slot).clear();
        }
        if (!lists.isEmpty()) {
            lists.remove(slot);
        }
    }

    private byte[] room(int length) {
        if (length + Bytes.SLACK > text.length) {
            text = new byte[Math.max(2 * text.length, length + Bytes.SLACK)];
        }
        return text;
    }

    /**
     * Encodes a text as UTF-8. JSON allows a lone surrogate and UTF-8 does not, so such a character is written as its
     * escape. This keeps it distinct from "?".
     */
    private static byte[] utf8(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints()
                        .mapToObj(c -> Character.getType(c) == Character.SURROGATE
                                ? "\\u" + Integer.toHexString(c)
                                : Character.toString(c))
                        .collect(joining())
                        .getBytes(UTF_8);
            }
        }
        return text.getBytes(UTF_8);
    }

    /** Ends the row. */
    public void commit(long id) {
        if (!lists.isEmpty()) {
            lists.forEach((slot, items) -> put(slot, ListCells.join(items)));
            lists.clear();
        }
        if (hasher != null) {
            hasher.hash();
        }
        for (ParquetPage page : pages) {
            if (page != null) {
                page.commit();
            }
        }
        ids.put(id);
        ids.commit();
        leastId = Math.min(leastId, id);
        greatestId = Math.max(greatestId, id);
        rows++;
        begun = false;
    }
}
