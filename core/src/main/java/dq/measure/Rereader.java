package dq.measure;

import dq.engine.Table;
import dq.result.BadRecord;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Reads a batch's sources again, for {@code settle} and to explain bad records. */
public interface Rereader {
    /** Stands for sources that never change. */
    Rereader NONE = new Rereader() {
        @Override
        public Duration elapsed() {
            return ChronoUnit.FOREVER.getDuration();
        }

        @Override
        public void reread(String source, Map<String, Set<String>> keys, Receiver receiver) {}
    };

    /** Takes what was read. The table lasts only for the call. */
    interface Receiver {
        /** Takes the source's present rows, at least those with the wanted keys. */
        void rows(Table now);

        /** Takes the records that a topic has gained since its last read, including deletes. */
        void newRecords(Table added);
    }

    /** Returns the table's source with all its columns and the same row ids, if only some columns were loaded. */
    default Optional<Table> withAllColumns(Table table) {
        return Optional.empty();
    }

    /** Passes on the bad records that the query gives, after fetching those that were loaded only as stubs. */
    default void complete(Consumer<Consumer<BadRecord>> query, Consumer<BadRecord> whole) {
        query.accept(whole);
    }

    /** Returns how long ago the first read of all sources ended. */
    Duration elapsed();

    /**
     * Reads a source again. The receiver is not called if the source cannot have changed.
     *
     * @param keys see {@link dq.engine.Reread#keys}
     */
    void reread(String source, Map<String, Set<String>> keys, Receiver receiver);
}
