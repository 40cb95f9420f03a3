package dq.alert;

import java.time.Duration;

/** A way to reach people. Its {@code toString} names it without a secret. */
interface AlertChannel {
    /**
     * Blocks until the message has been accepted, trying again for that long while the server is away or busy.
     *
     * @throws RunException if it has not
     */
    void deliver(Alert alert, Duration retryTimeout);
}
