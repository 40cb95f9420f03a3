package dq.engine;

import java.io.Serializable;

/**
 * Facts about all of a column's values, gathered while decoding them. They never change a result. They let a dialect
 * omit checks that no value needs, which cost more to plan and run than the rest of a query.
 *
 * @param integers whether every value is up to 18 digits, without a sign or a leading zero
 * @param words whether every value starts with a character above the digits, so none is a number or an ISO time
 * @param canonical whether no value is an alternative spelling of a number, such as 2.50 or -0
 * @param visible whether every value starts with an ASCII character from "!" to "}", so none is blank
 */
public record ColumnStats(boolean integers, boolean words, boolean canonical, boolean visible) implements Serializable {
    public static final ColumnStats UNKNOWN = new ColumnStats(false, false, false, false);

    /** Returns the facts that hold for both columns. */
    public ColumnStats and(ColumnStats other) {
        return new ColumnStats(
                integers && other.integers,
                words && other.words,
                canonical && other.canonical,
                visible && other.visible);
    }

    /** Returns whether it is certain that no value is an ISO time or a number that a BIGINT cannot hold. */
    public boolean plain() {
        return integers || words;
    }
}
