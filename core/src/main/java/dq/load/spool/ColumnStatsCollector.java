package dq.load.spool;

import static java.util.stream.Collectors.toSet;

import dq.engine.ColumnStats;
import dq.engine.ColumnStats.Fact;
import dq.io.Bytes;
import java.time.Month;
import java.time.Year;
import java.util.stream.Stream;

/** Computes {@link ColumnStats} as a bit mask, in which each bit says that some value lacks one of the properties. */
final class ColumnStatsCollector {
    private static final int NOT_INTEGER = bit(Fact.INTEGER);
    private static final int NOT_WORD = bit(Fact.WORD);
    private static final int NOT_CANONICAL = bit(Fact.CANONICAL);
    private static final int NOT_VISIBLE = bit(Fact.VISIBLE);
    private static final int NOT_SCALAR = bit(Fact.SCALAR);
    private static final int NOT_TIMESTAMP = bit(Fact.TIMESTAMP);
    private static final int NOT_DECIMAL = 1 << Fact.values().length;
    private static final int UP_TO_SECONDS = "2026-01-31T23:59:59".length();

    /** The bits from here on each say that some number has so many digits before its point. */
    private static final int WHOLE_DIGITS = 8;

    /** The same for the digits after the point. */
    private static final int SCALE = 32;

    private ColumnStatsCollector() {}

    @SuppressWarnings("EnumOrdinal") // A mask never leaves the process.
    private static int bit(Fact fact) {
        return 1 << fact.ordinal();
    }

    /** Returns the mask updated for a column's texts, from the one with the given index on. */
    static long addAll(long known, ColumnBuffer column, int first, byte[] texts) {
        long found = known;
        for (int i = first; i < column.count(); i++) {
            found = add(found, texts, column.start(i), column.end(i));
        }
        return found;
    }

    /** Returns the mask updated for one more value. The value must be followed by {@link Bytes#SLACK} spare bytes. */
    static long add(long known, byte[] cell, int start, int end) {
        if (start == end) {
            return known | NOT_INTEGER | NOT_DECIMAL | NOT_WORD | NOT_VISIBLE | NOT_TIMESTAMP;
        }
        int first = cell[start] & 0xFF;
        long found = known
                | (first < ':' ? NOT_WORD : 0)
                | (first < '!' || first > '}' ? NOT_VISIBLE : 0)
                | (first == '{' || first == '[' ? NOT_SCALAR : 0);
        if ((found & NOT_DECIMAL) == 0) {
            found |= ofNumber(cell, start, end);
        }
        if ((found & NOT_TIMESTAMP) == 0 && !isTimestamp(cell, start, end)) {
            found |= NOT_TIMESTAMP;
        }
        if ((found & NOT_CANONICAL) == 0 && cell[end - 1] == '0' && mayBeSecondSpelling(cell, start, end)) {
            found |= NOT_CANONICAL;
        }
        return found;
    }

    private static long ofNumber(byte[] cell, int start, int end) {
        int from = cell[start] == '-' ? start + 1 : start;
        int point = Math.min(end, Bytes.skipDigits(cell, from, end));
        int whole = point - from;
        int scale = Math.max(0, end - point - 1);
        if (whole == 0
                || whole + scale > ColumnStats.Digits.MAX_PRECISION
                || (cell[from] == '0' && whole > 1)
                || (point < end
                        && (cell[point] != '.' || scale == 0 || Bytes.skipDigits(cell, point + 1, end) < end))) {
            return NOT_DECIMAL | NOT_INTEGER;
        }
        return 1L << (WHOLE_DIGITS + whole) | 1L << (SCALE + scale) | (whole == end - start ? 0 : NOT_INTEGER);
    }

    private static boolean isTimestamp(byte[] cell, int at, int end) {
        int fraction = at + UP_TO_SECONDS;
        int stop = cell[end - 1] == 'Z' ? end - 1 : end;
        if (stop < fraction
                || cell[at + 4] != '-'
                || cell[at + 7] != '-'
                || (cell[at + 10] != 'T' && cell[at + 10] != ' ')
                || cell[at + 13] != ':'
                || cell[at + 16] != ':') {
            return false;
        }
        int year = 100 * twoDigits(cell, at) + twoDigits(cell, at + 2);
        int month = twoDigits(cell, at + 5);
        int day = twoDigits(cell, at + 8);
        return year >= 1
                && year <= 9999
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(year)))
                && twoDigits(cell, at + 11) < 24
                && twoDigits(cell, at + 14) < 60
                && twoDigits(cell, at + 17) < 60
                && (stop == fraction
                        || (cell[fraction] == '.'
                                && stop > fraction + 1
                                && stop <= fraction + 7
                                && Bytes.skipDigits(cell, fraction + 1, stop) >= stop));
    }

    /** Returns the number, or one that is too large for any part of a time if these are not digits. */
    private static int twoDigits(byte[] cell, int at) {
        int tens = cell[at] - '0';
        int ones = cell[at + 1] - '0';
        return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : 10_000;
    }

    private static boolean mayBeSecondSpelling(byte[] cell, int start, int end) {
        int digits = end - 1;
        while (digits > start && cell[digits] >= '0' && cell[digits] <= '9') {
            digits--;
        }
        return cell[digits] == '.' || (cell[start] == '-' && end - start == 2);
    }

    static boolean areIntegers(long traits) {
        return (traits & NOT_INTEGER) == 0;
    }

    static ColumnStats toStats(long traits) {
        return new ColumnStats(
                Stream.of(Fact.values())
                        .filter(fact -> (traits & bit(fact)) == 0)
                        .collect(toSet()),
                (traits & NOT_DECIMAL) == 0
                        ? ColumnStats.Digits.of(
                                highest((int) traits >>> WHOLE_DIGITS), highest((int) (traits >>> SCALE)))
                        : null);
    }

    private static int highest(int bits) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(bits | 1);
    }
}
