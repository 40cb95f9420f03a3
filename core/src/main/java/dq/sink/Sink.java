package dq.sink;

/** A destination for results. It connects on first use, and is used by one thread at a time. */
public interface Sink extends AutoCloseable {
    /**
     * Sends a result, and returns once it is safely stored. The same result may be sent again after a crash.
     *
     * @throws dq.RunException if the sink rejects the result, or stays down
     */
    void send(ResultEnvelope envelope);

    @Override
    default void close() {}
}
