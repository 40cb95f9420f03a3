package dq;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a signal handler or a test ask a loop to finish its current work and return. Thread-safe. */
public final class StopSignal {
    private final CountDownLatch requested = new CountDownLatch(1);

    public void request() {
        requested.countDown();
    }

    public boolean requested() {
        return requested.getCount() == 0;
    }

    /** Waits for the given time or until a stop is requested, and returns whether a stop was requested. */
    public boolean sleep(Duration time) {
        try {
            return requested.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }

    /** Waits until a stop is requested. */
    public void await() {
        try {
            requested.await();
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }
}
