package dq;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import java.time.Duration;
import java.util.function.Function;

/** Retries a step while a server is unavailable or busy, with exponential backoff and jitter. */
public final class Retries {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(5);

    /** A step throws this when another attempt may succeed. The message says what went wrong. */
    public static final class TransientException extends RuntimeException {
        public TransientException(String reason) {
            super(reason);
        }
    }

    private Retries() {}

    /**
     * Blocks until the step succeeds, fails with an error that is not transient, or the timeout passes.
     *
     * @param givingUp builds the exception to throw from the reason why the last attempt failed
     */
    public static <T> T within(Duration timeout, CheckedSupplier<T> step, Function<String, RunException> givingUp) {
        // Failsafe wants a time limit that is longer than its first pause.
        boolean once = timeout.compareTo(FIRST_PAUSE) <= 0;
        RetryPolicy<T> policy = RetryPolicy.<T>builder()
                .handle(TransientException.class)
                .withBackoff(FIRST_PAUSE, MAX_PAUSE)
                .withJitter(0.25)
                .withMaxRetries(once ? 0 : -1)
                .withMaxDuration(once ? MAX_PAUSE : timeout)
                .build();
        try {
            return Failsafe.with(policy).get(step);
        } catch (TransientException e) {
            throw givingUp.apply(String.valueOf(e.getMessage()));
        } catch (FailsafeException e) {
            throw e.getCause() instanceof InterruptedException interrupted ? Tasks.interrupted(interrupted) : e;
        }
    }
}
