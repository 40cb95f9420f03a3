package dq;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.failsafe.function.CheckedSupplier;
import java.time.Duration;
import java.util.function.Function;

/** Repeats a step while a server is away or busy, with pauses that grow and are partly random. */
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
     * Runs the step until it succeeds, fails in another way, or the time is over. It blocks.
     *
     * @param givingUp makes the failure to throw from the reason of the last attempt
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
