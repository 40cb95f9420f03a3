package dq.stream;

import dq.alert.StreamAlerter;
import dq.job.Job;
import dq.result.Result;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Says when a live stream cannot see its topics, and when it can again. The error goes straight to the listener and the
 * alerts, because the job's sinks may be on the broker that is down. Not thread-safe.
 */
final class OutageWatch {
    /** This outlasts the election of a new leader, and leaves time to deliver the alert within a minute. */
    static final Duration LIMIT = Duration.ofSeconds(30);

    private final Job job;
    private final StreamListener listener;
    private final StreamAlerter alerter;
    private final Clock clock;
    private Instant lastSeen;
    private boolean raised;

    OutageWatch(Job job, StreamListener listener, StreamAlerter alerter, Clock clock) {
        this.job = job;
        this.listener = listener;
        this.alerter = alerter;
        this.clock = clock;
        lastSeen = clock.instant();
    }

    /** Notes that the brokers have answered, and that records can be decoded. */
    void seen() {
        lastSeen = clock.instant();
        if (raised) {
            raised = false;
            listener.outageOver();
            listener.notice("reading again");
            alerter.running(job.emptyResult(lastSeen.truncatedTo(ChronoUnit.MILLIS), null));
        }
    }

    /** Raises the error if the trouble has lasted long enough, and sends any alert that has been held back. */
    void check(Optional<String> trouble) {
        if (trouble.isPresent() && clock.instant().isAfter(lastSeen.plus(LIMIT))) {
            raise(trouble.get());
        }
        alerter.sendWhatIsDue();
    }

    void raise(String cause) {
        if (!raised) {
            raised = true;
            Result error = job.unfinished(
                    clock.instant().truncatedTo(ChronoUnit.MILLIS), "Nothing is being measured: " + job.masked(cause));
            listener.outage(error);
            alerter.send(job.envelope(error, new TreeMap<>()));
        }
    }
}
