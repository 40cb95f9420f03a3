package dq.io;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Scans and copies byte arrays eight bytes at a time, for the hot loops that see every byte of a source. */
public final class Bytes {
    static final long HIGH_BITS = 0x8080808080808080L;

    /** The spare bytes that an array needs after its last value, because some methods here overrun by this much. */
    public static final int SLACK = 2 * Long.BYTES;

    /** A byte that is multiplied by this fills every byte of a word. */
    public static final long EACH = 0x0101010101010101L;

    private static final long PAST_LINE_ENDS = 0x0E0E0E0E0E0E0E0EL;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** Returns a copy that ends in {@link #SLACK} spare bytes. */
    public static byte[] padded(byte[] bytes) {
        return Arrays.copyOf(bytes, bytes.length + SLACK);
    }

    /** Returns eight bytes as one number, with the first as its lowest. */
    public static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    public static void putWord(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }

    /** Returns a word with only its first 1 to 8 bytes, and zeros for the others. */
    public static long word(byte[] bytes, int at, int length) {
        return word(bytes, at) & (-1L >>> (Long.SIZE - Byte.SIZE * length));
    }

    /** Skips ahead from {@code from} without passing a line end, and returns the index reached. It may stop early. */
    static int skipPrintable(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = word(bytes, at);
            long low = (word - PAST_LINE_ENDS) & ~word & HIGH_BITS;
            if (low != 0) {
                return at + Long.numberOfTrailingZeros(low) / Byte.SIZE;
            }
        }
        return at;
    }

    /** Returns the index of the first quote, backslash or control character. The array must contain one. */
    public static int skipPlainText(byte[] bytes, int from) {
        int at = from - Long.BYTES;
        long found;
        do {
            at += Long.BYTES;
            long word = word(bytes, at);
            found = ((word - EACH * ' ') | ((word ^ (EACH * '"')) - EACH) | ((word ^ (EACH * '\\')) - EACH))
                    & ~word
                    & HIGH_BITS;
        } while (found == 0);
        return at + (Long.numberOfTrailingZeros(found) >> 3);
    }

    /** Returns the index of the first byte that is one of the two, or {@code to} if there is none. */
    public static int indexOf(byte[] bytes, int from, int to, byte one, byte other) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = word(bytes, at);
            long ones = word ^ (EACH * (one & 0xFF));
            long others = word ^ (EACH * (other & 0xFF));
            long found = (((ones - EACH) & ~ones) | ((others - EACH) & ~others)) & HIGH_BITS;
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >> 3);
            }
        }
        while (at < to && bytes[at] != one && bytes[at] != other) {
            at++;
        }
        return at;
    }

    /** Returns the index of the first non-digit, or an index of at least {@code to} if there is none before that. */
    public static int skipDigits(byte[] bytes, int from, int to) {
        int at = from - Long.BYTES;
        long found;
        do {
            at += Long.BYTES;
            long word = word(bytes, at) ^ (EACH * '0');
            found = ((word + EACH * (0x80 - 10)) | word) & HIGH_BITS;
        } while (found == 0 && at + Long.BYTES < to);
        return at + (Long.numberOfTrailingZeros(found) >> 3);
    }

    /** Returns the number that 1 to 18 digits stand for. They must be followed by {@link #SLACK} spare bytes. */
    public static long parseDigits(byte[] bytes, int start, int end) {
        int head = ((end - start - 1) & (Long.BYTES - 1)) + 1;
        long number = eightDigits(word(bytes, start) << (Long.SIZE - Byte.SIZE * head));
        for (int at = start + head; at < end; at += Long.BYTES) {
            number = 100_000_000 * number + eightDigits(word(bytes, at));
        }
        return number;
    }

    /** Combines neighbouring digits into pairs, the pairs into fours, and those into one number. */
    private static long eightDigits(long word) {
        long digits = word & (EACH * 0x0F);
        long pairs = (10 * digits + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (100 * pairs + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (10_000 * fours + (fours >>> 32)) & 0xFFFFFFFFL;
    }

    /** Copies {@code length} bytes. A short copy is rounded up to {@link #SLACK} bytes. */
    public static void copy(byte[] from, int start, byte[] to, int at, int length) {
        if (length > SLACK) {
            System.arraycopy(from, start, to, at, length);
        } else {
            putWord(to, at, word(from, start));
            putWord(to, at + Long.BYTES, word(from, start + Long.BYTES));
        }
    }
}
