package dq.alert;

import java.time.Duration;

/** A way to deliver alerts, such as e-mail. Its {@code toString} names the destination without revealing secrets. */
interface AlertChannel {
    /**
     * Blocks until the message is accepted, retrying for up to {@code retryTimeout} while the server is down or busy.
     *
     * @throws dq.RunException if the message was not accepted
     */
    void deliver(Alert alert, Duration retryTimeout);

    /** Returns whether the receiver keeps an incident open until it is told of the recovery. */
    default boolean resolves() {
        return false;
    }
}
