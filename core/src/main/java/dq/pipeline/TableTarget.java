package dq.pipeline;

import dq.Plugin;
import dq.io.Address;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The interface of a plugin whose tables a pipeline can append rows to. */
public interface TableTarget extends Plugin {
    /** The type of a record's field. */
    enum FieldType {
        TEXT,
        INTEGER,
        FRACTION,
        BOOLEAN,
        /** An ISO 8601 timestamp with an offset. */
        INSTANT,
        /** A JSON object whose values are strings. */
        TEXT_MAP
    }

    record Column(String name, FieldType type) {}

    /** The names of all of a table's columns, and of those that cannot be null. */
    record Layout(List<String> columns, List<String> required) {}

    /** Thrown for a record that the table cannot hold. None of the record is written, and the writer stays usable. */
    final class RejectedRowException extends RuntimeException {
        /** Takes a cause that completes the phrase "the record is", such as "no row of the table: ...". */
        public RejectedRowException(String cause) {
            super(cause, null, false, false);
        }
    }

    /** Appends rows to one table. Not thread-safe. Its methods block, and fail with a {@link dq.RunException}. */
    interface Writer extends AutoCloseable {
        /** Returns the position that the last commit stored for this writer's input. */
        Optional<String> storedPosition();

        boolean exists();

        /** Creates the table if missing, which fails if no columns are given. Call once, before any write or commit. */
        Layout prepare(List<Column> columns);

        /** Adds a JSON object's fields to the columns of the same names, or throws {@link RejectedRowException}. */
        void write(byte[] json);

        /**
         * Atomically makes the written rows visible and stores the input's position. Fails if another writer has stored
         * a position for the same input since this writer read it.
         */
        void commit(@Nullable String storedPosition);

        /** Closes the data files written so far and describes them, so that another writer can commit them. */
        List<String> handOver();

        /** Adds the files from another writer's {@link #handOver} to the next commit. */
        void adopt(List<String> files);

        /** Discards the rows that were not committed. */
        @Override
        void close();
    }

    /**
     * Opens a table, which need not exist.
     *
     * @param input the name under which the table stores the input's position; null if the input cannot be resumed
     */
    Writer open(Address.ConnectorAddress table, @Nullable String input);
}
