package dq.stream;

import dq.Words;
import dq.result.Window;
import dq.stream.window.WindowCloser;
import dq.stream.window.WindowReadiness;
import dq.value.Durations;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reports what a stream is waiting for in the status line, and in the log if the wait is long. Not thread-safe. */
final class StreamStatusReporter {
    private static final long REDRAW = 200;
    private static final long FIRST_NOTICE = 3_000;
    private static final long LATER_NOTICES = 60_000;

    private final StreamListener listener;
    private final @Nullable String group;
    private long lastDrawn = WindowCloser.NEVER;
    private long nextNotice = WindowCloser.NEVER;

    StreamStatusReporter(StreamListener listener, @Nullable String group) {
        this.listener = listener;
        this.group = group;
    }

    /**
     * Updates the status. It is called on every iteration of the loop.
     *
     * @param moving whether any records arrived in this iteration
     */
    void update(WindowReadiness readiness, boolean moving, long lag, Optional<String> trouble, long now) {
        boolean stuck = trouble.isPresent()
                || readiness instanceof WindowReadiness.Group
                || (readiness instanceof WindowReadiness.Reading && !moving);
        if (!stuck || nextNotice == WindowCloser.NEVER) {
            nextNotice = stuck ? now + FIRST_NOTICE : WindowCloser.NEVER;
        }
        boolean notice = stuck && now >= nextNotice;
        if (notice || Math.abs(now - lastDrawn) >= REDRAW) {
            String line = trouble.map(cause -> "still trying: " + cause)
                    .orElseGet(() -> "lag " + Words.number(lag) + " · " + describe(readiness));
            listener.status(line);
            listener.lag(
                    new StreamListener.Lag(lag, readiness instanceof WindowReadiness.Group behind ? behind.lag() : 0));
            lastDrawn = now;
            if (notice) {
                listener.notice(line);
                nextNotice = now + LATER_NOTICES;
            }
        }
    }

    /** Logs why a run that stops at the topics' current end leaves records unmeasured, if it does. */
    void conclude(WindowReadiness readiness) {
        if (!(readiness instanceof WindowReadiness.NoWindow)) {
            listener.notice("left for the next run: " + describe(readiness));
        }
    }

    String describe(WindowReadiness readiness) {
        if (readiness instanceof WindowReadiness.Clock clock) {
            return name(clock.window()) + " closes in " + Durations.roughly((clock.millisLeft() + 999) / 1000 * 1000);
        }
        if (readiness instanceof WindowReadiness.Reading reading) {
            return name(reading.window()) + " waits for partition " + reading.partition() + " of " + reading.source()
                    + " (a backlog or an open transaction)";
        }
        if (readiness instanceof WindowReadiness.Group behind) {
            return name(behind.window()) + " waits for group " + group + ", which is "
                    + Words.count(behind.lag(), "record") + " behind";
        }
        return readiness instanceof WindowReadiness.NoWindow ? "waiting for records" : "closing a window";
    }

    private static String name(Window window) {
        return "window " + Instant.ofEpochMilli(window.start());
    }
}
