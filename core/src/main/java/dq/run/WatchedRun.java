package dq.run;

import dq.Failures;
import dq.Stop;
import dq.job.Job;
import dq.result.Result;
import dq.schedule.Schedule;
import dq.schedule.Turn;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A batch run of which the history and the alerts hear even when it cannot finish. */
public final class WatchedRun {
    private final Job job;
    private final RunOptions options;
    private boolean reported;

    public WatchedRun(Job job, RunOptions options) {
        this.job = job;
        this.options = options;
    }

    /**
     * Waits for the schedule's files.
     *
     * @return false if a stop was requested meanwhile
     */
    public boolean awaitFiles(Instant firing, Stop stop, Consumer<String> notices) {
        Schedule schedule = job.watch().schedule();
        return schedule == null || watched(() -> Turn.awaitFiles(schedule, firing, stop, notices));
    }

    /** Waits until no other run of a scheduled job is under way. The caller closes what it gets. */
    public Optional<Turn> awaitTurn(Stop stop, Consumer<String> notices) {
        return Optional.ofNullable(job.watch().schedule())
                .flatMap(schedule -> watched(() -> Turn.await(schedule, stop, notices)));
    }

    /** Like {@link BatchRun#run}. A scheduled job's caller holds its {@link Turn}. */
    public Result run(Inspection inspection, Consumer<Result> report) {
        return watched(() -> BatchRun.run(job, options, inspection, result -> {
            reported = true;
            report.accept(result);
        }));
    }

    private <T> T watched(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            if (!reported) {
                Failures causes = new Failures();
                causes.add(e);
                Instant now = options.clock().instant().truncatedTo(ChronoUnit.MILLIS);
                Result unfinished =
                        Result.unfinished(job.name(), now, job.watch().slice(), causes.describe());
                new Delivery(job, options, unfinished, causes).finish();
            }
            throw e;
        }
    }
}
