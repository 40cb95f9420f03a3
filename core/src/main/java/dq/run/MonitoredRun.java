package dq.run;

import dq.FailureCollector;
import dq.StopSignal;
import dq.job.Job;
import dq.result.Result;
import dq.schedule.JobLock;
import dq.schedule.Schedule;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A batch run that is reported to the history and the alerts even if it cannot finish. */
public final class MonitoredRun {
    private final Job job;
    private final RunOptions options;
    private boolean reported;

    public MonitoredRun(Job job, RunOptions options) {
        this.job = job;
        this.options = options;
    }

    /**
     * Waits for the schedule's files.
     *
     * @return false if a stop was requested meanwhile
     */
    public boolean awaitFiles(Instant firing, Clock clock, StopSignal stop, Consumer<String> notices) {
        Schedule schedule = job.monitoring().schedule();
        return schedule == null || watched(() -> JobLock.awaitFiles(schedule, firing, clock, stop, notices));
    }

    /** Waits until no other run of a scheduled job is in progress, and returns a lock that the caller must close. */
    public Optional<JobLock> awaitLock(StopSignal stop, Consumer<String> notices) {
        return Optional.ofNullable(job.monitoring().schedule())
                .flatMap(schedule -> watched(() -> JobLock.await(schedule, stop, notices)));
    }

    /** Runs the job like {@link BatchRun#run}. For a scheduled job, the caller must hold its {@link JobLock}. */
    public Result run(TableInspector inspector, Consumer<Result> report) {
        return watched(() -> BatchRun.run(job, options, inspector, result -> {
            reported = true;
            report.accept(result);
        }));
    }

    private <T> T watched(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            if (!reported) {
                FailureCollector causes = new FailureCollector();
                causes.add(e);
                Instant now = options.clock().instant().truncatedTo(ChronoUnit.MILLIS);
                Result unfinished = job.unfinished(now, causes.describe());
                new ResultPublisher(job, options, unfinished, causes).finish();
            }
            throw e;
        }
    }
}
