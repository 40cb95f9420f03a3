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
import org.jspecify.annotations.Nullable;

/**
 * Builds rows for the spool, with one {@link ColumnBuffer} per slot. Slots are set in any order. All texts are in one
 * array, so a reader can hand over its raw bytes once and then only say where each value is. Not thread-safe.
 */
public final class RowBuffer {
    final ColumnBuffer ids = new ColumnBuffer();

    private final @Nullable RowHasher hasher;
    private final Map<Integer, List<String>> lists = new HashMap<>();
    private ColumnBuffer[] columns = {};

    /** The texts in UTF-8, followed by {@link Bytes#SLACK} spare bytes. */
    private byte[] bytes = {};

    private int used;
    private int rows;
    private boolean begun;

    public RowBuffer(Fields fields) {
        hasher = fields.hashSlot == Field.NO_SLOT ? null : new RowHasher(fields, this);
    }

    /** Makes an empty buffer use this array, without a copy. The buffer may overwrite the bytes after the length. */
    public void wrap(byte[] raw, int length) {
        bytes = raw;
        used = length;
    }

    /** Copies the first bytes of an array into the buffer, and returns the index at which they now start. */
    public int copy(byte[] raw, int length) {
        int start = reserve(length);
        System.arraycopy(raw, 0, bytes, start, length);
        return start;
    }

    /** Makes room for so many more {@link #bytes}, and returns the index at which it starts. */
    public int reserve(int length) {
        if (used + length + Bytes.SLACK > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * used, used + length) + Bytes.SLACK);
        }
        used += length;
        return used - length;
    }

    void reset() {
        ids.reset();
        for (ColumnBuffer column : columns) {
            column.reset();
        }
        used = 0;
        rows = 0;
    }

    /** Returns the number of committed rows, which is also the index of the row that is being built. */
    public int rows() {
        return rows;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Returns roughly how many bytes have been added. */
    public long size() {
        return used + (long) rows * (Long.BYTES + columns.length);
    }

    /** Returns the number of slots in use. Higher slots have no values. */
    int width() {
        return columns.length;
    }

    /** Returns a slot's values. A reader may append those of several rows to it, and then commit the rows in turn. */
    public ColumnBuffer column(int slot) {
        if (slot >= columns.length) {
            widen(slot + 1);
        }
        return columns[slot];
    }

    private void widen(int width) {
        int before = columns.length;
        columns = Arrays.copyOf(columns, width);
        for (int slot = before; slot < width; slot++) {
            columns[slot] = new ColumnBuffer();
        }
    }

    /** Starts a row, dropping one that was not committed. */
    public void begin() {
        dropUncommitted();
        begun = true;
    }

    /** Drops a row that was begun but not committed. */
    public void dropUncommitted() {
        if (begun) {
            dropFrom(rows);
        }
    }

    /** Removes the uncommitted values of this row and of all later ones. */
    public void dropFrom(int row) {
        for (ColumnBuffer column : columns) {
            column.dropFrom(row);
        }
        lists.clear();
        begun = false;
    }

    /** Sets a slot's text to a range of the bytes that were wrapped or copied. They must be UTF-8. */
    public void put(int slot, int start, int end) {
        column(slot).put(rows, ColumnBuffer.text(start, end));
    }

    public void put(int slot, char[] chars, int offset, int length) {
        int start = reserve(length);
        for (int i = 0; i < length; i++) {
            char c = chars[offset + i];
            if (c > 0x7F) {
                used = start;
                put(slot, new String(chars, offset, length));
                return;
            }
            bytes[start + i] = (byte) c;
        }
        put(slot, start, used);
    }

    public void put(int slot, byte[] utf8) {
        put(slot, copy(utf8, utf8.length), used);
    }

    public void put(int slot, String value) {
        put(slot, utf8(value));
    }

    /** Sets a number, in a slot for which {@link Fields#holdsNumbers} is true. */
    public void put(int slot, long number) {
        column(slot).put(rows, number);
    }

    /** Adds an item to the slot's list. */
    public void append(int slot, String item) {
        lists.computeIfAbsent(slot, any -> new ArrayList<>()).add(item);
    }

    public boolean has(int slot) {
        return slot < columns.length && columns[slot].has(rows);
    }

    /** Makes a slot null again. */
    public void clear(int slot) {
        if (slot >= 0 && slot < columns.length) {
            columns[slot].dropFrom(rows);
        }
        if (!lists.isEmpty()) {
            lists.remove(slot);
        }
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
        ids.append(rows++, id);
        begun = false;
    }
}
