package dq.engine;

import dq.Spelling;

/** The columns and values through which a topic tells measures about changes. No rule can name the hidden ones. */
public final class ChangeColumns {
    /**
     * A hidden column that is null unless the row stands for a delete. It then has the deleted Kafka key, or "" if the
     * record has no key. See {@link Projection.Extra#DELETES}.
     */
    public static final String DELETED = "\uFFFFdeleted";

    /**
     * A hidden column that lists the columns which the row's partition had by the time of the row, each as {@link
     * #entry} writes it. It is null if rows have no fixed columns. See {@link Projection.Extra#KNOWN_COLUMNS}.
     */
    public static final String KNOWN = "\uFFFFknown";

    /** A hidden column with a record's headers as a JSON object. See {@link Projection.Extra#HEADERS}. */
    public static final String HEADERS = "\uFFFFheaders";

    /** A hidden column with a record's Kafka key, which is loaded with whole records. It never makes one malformed. */
    public static final String SHOWN_KEY = "\uFFFFkey";

    public static final String KEY = "_key";
    public static final String TABLE = "_source.table";
    public static final String OPERATION = "_op";

    /** What Debezium writes in place of a large value that an update did not change. */
    public static final String UNAVAILABLE = "__debezium_unavailable_value";

    private ChangeColumns() {}

    /** Returns the text that stands for a column in {@link #KNOWN}. */
    public static String entry(String column) {
        return "\uFFFF" + Spelling.fold(column) + "\uFFFF";
    }

    /** Returns whether a rule names {@code _op}. A measure that counts changes then sees the deletes too. */
    public static boolean namesOperation(Projection projection) {
        return projection.paths().stream().anyMatch(OPERATION::equalsIgnoreCase);
    }
}
