package dq.format.debezium;

import dq.engine.ChangeColumns;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One change to the row with a record's key.
 *
 * @param row the decoded columns, or null if the change leaves no row
 * @param details the event's {@code op}, {@code before} and {@code source}, as far as it has them
 * @param fixedColumns whether all rows of the table have the same columns, which MongoDB's documents do not
 */
public record ChangeEvent(Effect effect, @Nullable Map<String, ?> row, Map<?, ?> details, boolean fixedColumns) {
    public enum Effect {
        ADDS,
        /** The envelope marks the record as an update of an existing row. */
        REPLACES,
        DELETES,
        /** The table was truncated. */
        DELETES_ALL
    }

    /** Stands for a place in the database's log that the event does not give. */
    public static final long NO_POSITION = -1;

    /** Returns whether Debezium left out the value of any column. */
    public boolean lacksValues() {
        return row != null && row.containsValue(ChangeColumns.UNAVAILABLE);
    }

    /** Returns the qualified name of the event's table, or "" if the event does not name it. */
    public String table() {
        return source().get("table") == null
                ? ""
                : source().get("db") + "." + source().get("schema") + "." + source().get("table");
    }

    /** Returns a number that rises through the database's log: PostgreSQL's LSN, or the place in a binary log. */
    public long position() {
        if (source().get("lsn") instanceof Number lsn) {
            return lsn.longValue();
        }
        if (source().get("file") instanceof String file && source().get("pos") instanceof Number offset) {
            String number = file.substring(file.lastIndexOf('.') + 1);
            return number.matches("\\d{1,9}") ? (Long.parseLong(number) << 32) + offset.longValue() : NO_POSITION;
        }
        return NO_POSITION;
    }

    private Map<?, ?> source() {
        return details.get("source") instanceof Map<?, ?> source ? source : Map.of();
    }
}
