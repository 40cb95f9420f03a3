package dq.pipeline;

import dq.Plugin;
import dq.io.Address;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The service of a plugin whose tables a pipeline can add rows to. */
public interface TableTarget extends Plugin {
    /** What a field of the records holds. */
    enum FieldType {
        TEXT,
        INTEGER,
        FRACTION,
        BOOLEAN,
        /** ISO 8601, with an offset. */
        INSTANT,
        /** An object of strings. */
        TEXT_MAP
    }

    record Column(String name, FieldType type) {}

    /** The names of a table's columns, and of those that take no null. */
    record Layout(List<String> columns, List<String> required) {}

    /** A record that the table cannot hold as it is. Nothing of it was written, and the writer can go on. */
    final class RejectedRowException extends RuntimeException {
        /** The cause follows "the record is", as in "no row of the table: ...". */
        public RejectedRowException(String cause) {
            super(cause, null, false, false);
        }
    }

    /** Adds rows to one table. For one thread; calls block, and fail with a {@link dq.RunException}. */
    interface Writer extends AutoCloseable {
        /** What the last commit for this writer's input stored. */
        Optional<String> bookmark();

        boolean exists();

        /** Creates a missing table with these columns, or fails if there are none. It comes once, before any write or commit. */
        Layout prepare(List<Column> columns);

        /** Adds a JSON object's fields to the columns of the same names, or throws {@link RejectedRowException}. */
        void write(byte[] json);

        /**
         * Makes the rows so far visible and stores the bookmark, both or neither. It fails if another writer has stored
         * one for the same input since this one read it.
         */
        void commit(@Nullable String bookmark);

        /** Ends the files of the rows so far and describes them, for another writer of the table to commit. */
        List<String> handOver();

        /** Makes another writer's files part of the next commit. */
        void adopt(List<String> files);

        /** Discards what was not committed. */
        @Override
        void close();
    }

    /**
     * Opens a table, which need not exist.
     *
     * @param input the name that the table keeps the bookmark under; null if the input cannot be resumed
     */
    Writer open(Address.ConnectorAddress table, @Nullable String input);
}
