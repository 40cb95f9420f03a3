package dq.result;

import java.util.function.Consumer;

/** Takes a run's bad records under a measure's name or {@code <source>.malformed}. It is thread-safe across names. */
public interface BadRecordSink {
    /** Opens a writer for the given name, replacing any records already written under that name. */
    Writer open(String name);

    /** Drops the records written under the given name, because they are incomplete. */
    void discard(String name);

    /** Accepts records from one thread, and throws {@link dq.RunException} if they cannot be written. */
    interface Writer extends Consumer<BadRecord>, AutoCloseable {
        @Override
        void close();
    }
}
