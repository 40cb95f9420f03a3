package dq.load.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.io.Bytes;
import dq.load.spool.ColumnBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The inner loops of {@link JsonShape}. Each takes one step in many records, because the processor then works on several
 * of them at once. The array {@code at} holds each record's position. A step ends at the first record that does not fit,
 * and returns the number of records before it.
 */
final class JsonScanner {
    private static final int NO_MATCH = -1;
    private static final long NULL = word("null");
    private static final long TRUE = word("true");
    private static final long FALSE = word("false");

    private JsonScanner() {}

    private static long word(String literal) {
        return Bytes.word(Bytes.padded(literal.getBytes(UTF_8)), 0);
    }

    /** Moves each record past the up to eight bytes of a word. */
    static int skipWord(long word, int length, byte[] bytes, int[] at, int[] ends, int records) {

        for (int record = 0; record < records; record++) {
            int start = at[record];
            if (start + length > ends[record] || Bytes.word(bytes, start, length) != word) {
                return record;
            }
            at[record] = start + length;
        }
        return records;
    }

    /** Moves each record past a plain value, which it appends to the column unless that or the value is null. */
    static int readValues(byte[] bytes, int[] at, int records, @Nullable ColumnBuffer column, int firstRow) {
        for (int record = 0; record < records; record++) {
            int start = at[record];
            byte first = bytes[start];
            int stop = first == '"' ? string(bytes, start) : first > '9' ? literal(bytes, start) : number(bytes, start);
            if (stop == NO_MATCH) {
                return record;
            }
            if (column != null && first != 'n') {
                int quote = first == '"' ? 1 : 0;
                column.append(firstRow + record, ColumnBuffer.text(start + quote, stop - quote));
            }
            at[record] = stop;
        }
        return records;
    }

    /** Returns the end of a null, a true or a false. */
    private static int literal(byte[] bytes, int start) {
        long four = Bytes.word(bytes, start, 4);
        return four == NULL || four == TRUE ? start + 4 : Bytes.word(bytes, start, 5) == FALSE ? start + 5 : NO_MATCH;
    }

    /** Returns the end of a string, or {@code NO_MATCH} if it has an escape or a control character. */
    private static int string(byte[] bytes, int start) {
        int at = Bytes.skipPlainText(bytes, start + 1);
        return bytes[at] == '"' ? at + 1 : NO_MATCH;
    }

    /** Returns the end of a number that needs no normalizing. An exponent after it then fails to match the next gap. */
    private static int number(byte[] bytes, int start) {
        int whole = bytes[start] == '-' ? start + 1 : start;
        int point = Bytes.skipDigits(bytes, whole, bytes.length);
        if (point == whole || (bytes[whole] == '0' && point > whole + 1)) {
            return NO_MATCH;
        }
        if (bytes[point] != '.') {
            return point;
        }
        int end = Bytes.skipDigits(bytes, point + 1, bytes.length);
        boolean shortest = bytes[end - 1] != '0' || (end == point + 2 && (whole == start || bytes[whole] != '0'));
        return end > point + 1 && shortest ? end : NO_MATCH;
    }
}
