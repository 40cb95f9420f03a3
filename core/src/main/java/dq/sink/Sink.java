package dq.sink;

/** A place for results. It connects when it first has to, and is used by one thread at a time. */
public interface Sink extends AutoCloseable {
    /**
     * Returns once the parcel is safely there. The same parcel may be sent again after a crash.
     *
     * @throws RunException if the sink refuses it, or stays down
     */
    void send(ResultEnvelope envelope);

    @Override
    default void close() {}
}
