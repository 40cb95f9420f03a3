package dq.result;

import java.util.function.Consumer;

/** Where one run's bad records go, by name: a measure's, or {@code <source>.malformed}. Thread-safe across names. */
public interface BadRecordSink {
    /** Starts the records of that name afresh. */
    Writer open(String name);

    /** Drops the records of that name, which are not all that there are. */
    void discard(String name);

    /** Takes records from one thread. Fails with a {@link dq.RunException}. */
    interface Writer extends Consumer<BadRecord>, AutoCloseable {
        @Override
        void close();
    }
}
