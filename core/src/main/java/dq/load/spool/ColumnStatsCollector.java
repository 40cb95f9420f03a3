package dq.load.spool;

import dq.engine.ColumnStats;
import dq.io.Bytes;

/** Computes {@link ColumnStats} as a bit mask, in which each bit says that some value lacks one of the properties. */
final class ColumnStatsCollector {
    private static final int NOT_INTEGER = 1;
    private static final int NOT_WORD = 2;
    private static final int NOT_CANONICAL = 4;
    private static final int NOT_VISIBLE = 8;
    private static final int MAX_INTEGER_DIGITS = 18;

    private ColumnStatsCollector() {}

    /** Returns the mask updated for one more value. The value must be followed by {@link Bytes#SLACK} spare bytes. */
    static int add(int known, byte[] cell, int start, int end) {
        if (start == end) {
            return known | NOT_INTEGER | NOT_WORD | NOT_VISIBLE;
        }
        int first = cell[start] & 0xFF;
        int found = known | (first < ':' ? NOT_WORD : 0) | (first < '!' || first > '}' ? NOT_VISIBLE : 0);
        if ((found & NOT_INTEGER) == 0 && !isInteger(cell, start, end)) {
            found |= NOT_INTEGER;
        }
        if ((found & NOT_CANONICAL) == 0 && cell[end - 1] == '0' && mayBeSecondSpelling(cell, start, end)) {
            found |= NOT_CANONICAL;
        }
        return found;
    }

    private static boolean isInteger(byte[] cell, int start, int end) {
        return end - start <= MAX_INTEGER_DIGITS
                && Bytes.skipDigits(cell, start, end) >= end
                && (cell[start] != '0' || end - start == 1);
    }

    private static boolean mayBeSecondSpelling(byte[] cell, int start, int end) {
        int digits = end - 1;
        while (digits > start && cell[digits] >= '0' && cell[digits] <= '9') {
            digits--;
        }
        return cell[digits] == '.' || (cell[start] == '-' && end - start == 2);
    }

    static ColumnStats toStats(int traits) {
        return new ColumnStats(
                (traits & NOT_INTEGER) == 0,
                (traits & NOT_WORD) == 0,
                (traits & NOT_CANONICAL) == 0,
                (traits & NOT_VISIBLE) == 0);
    }
}
