package dq.engine;

import java.io.Serializable;

/**
 * What is known of all of a column's values, from having decoded each one. It changes no answer: it lets a dialect
 * leave out the tests that could not hold, which cost more to plan and to run than the rest of a query.
 *
 * @param integers each is up to 18 digits, without a sign or a leading zero
 * @param words each starts with a character above the digits, so none is a number or an ISO time
 * @param canonical none is a second spelling of a number, as 2.50 and -0 are
 * @param visible each starts with an ASCII character from "!" to "}", so none is blank
 */
public record ColumnStats(boolean integers, boolean words, boolean canonical, boolean visible) implements Serializable {
    public static final ColumnStats UNKNOWN = new ColumnStats(false, false, false, false);

    /** What holds for two columns together. */
    public ColumnStats and(ColumnStats other) {
        return new ColumnStats(
                integers && other.integers,
                words && other.words,
                canonical && other.canonical,
                visible && other.visible);
    }

    /** Whether no value is a number that a BIGINT cannot hold, or an ISO time. */
    public boolean plain() {
        return integers || words;
    }
}
