package dq.web;

import dq.RunException;
import dq.history.History;
import dq.history.HistoryConfig;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import dq.schedule.Schedule;
import dq.serve.ServedJob;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A served job's current state together with its stored results.
 *
 * @param results the results, newest first
 * @param trouble why the job cannot run or its history cannot be read, or ""
 */
record JobStatus(ServedJob served, ServedJob.State state, List<Result> results, String trouble, Instant now) {
    /** Reads up to {@code most} results. A failure to read the history is reported for this job only, not thrown. */
    static JobStatus of(ServedJob served, int most, Instant now) {
        ServedJob.State state = served.state();
        String trouble = Objects.requireNonNullElse(state.trouble(), "");
        try {
            List<Result> latest = results(served, Long.MAX_VALUE, most);
            boolean noneWhole = !latest.isEmpty() && latest.stream().allMatch(Result::partial);
            return new JobStatus(
                    served, state, noneWhole ? results(served, Long.MAX_VALUE, 1000) : latest, trouble, now);
        } catch (RunException e) {
            return new JobStatus(served, state, List.of(), trouble.isEmpty() ? RunException.describe(e) : trouble, now);
        }
    }

    static Optional<History> history(ServedJob served) {
        return served.job().map(job -> job.monitoring().history()).map(HistoryConfig::open);
    }

    /** Returns the results up to the epoch {@code until}, newest first. */
    static List<Result> results(ServedJob served, long until, int most) {
        return history(served)
                .map(history -> history.results(served.name(), until, most))
                .orElse(List.of());
    }

    JobStatus with(List<Result> others) {
        return new JobStatus(served, state, others, trouble, now);
    }

    /** Returns the latest result. If it is of only some measures, the others stand as they last did. */
    Optional<Result> latest() {
        return results.stream().reduce((later, earlier) -> later.partial() ? later.completedBy(earlier) : later);
    }

    /** Returns the latest status, or empty if none. A broken job is ERROR, and an overdue one is at least WARN. */
    Optional<Status> status() {
        if (!trouble.isEmpty()) {
            return Optional.of(Status.ERROR);
        }
        Optional<Status> latest = latest().map(Result::status);
        return isOverdue() ? Optional.of(latest.orElse(Status.WARN).worse(Status.WARN)) : latest;
    }

    String label() {
        return status().map(Status::label).orElse("none");
    }

    /**
     * Returns whether the latest result is too old to speak for today: older than three times the longest gap between
     * recent results and than a day, or, if it is the only one, than a week. A schedule's next firing is not yet missed.
     */
    boolean isStale() {
        Instant last = latest().map(Result::time).orElse(now);
        Duration gap = IntStream.range(1, results.size())
                .mapToObj(i -> Duration.between(
                                results.get(i).time(), results.get(i - 1).time())
                        .abs())
                .max(Comparator.naturalOrder())
                .map(longest -> longest.multipliedBy(3))
                .orElse(Duration.ofDays(7));
        Optional<Schedule> schedule = served.job().map(job -> job.monitoring().schedule());
        return Duration.between(last, now).compareTo(Collections.max(List.of(gap, Duration.ofDays(1)))) > 0
                && schedule.flatMap(known -> known.next(last)).map(now::isAfter).orElse(true);
    }

    private boolean isOverdue() {
        Instant overdue = state.overdue();
        return overdue != null && now.isAfter(overdue);
    }

    /** Returns why the job does not pass, or "". */
    String reason() {
        if (!trouble.isEmpty()) {
            return trouble;
        }
        String last = latest().map(ReportEntry::worstReason).orElse("");
        return isOverdue() ? ("Its next window is overdue. " + last).strip() : last;
    }

    ZoneId zone() {
        return served.job().map(job -> job.monitoring().zone()).orElse(ZoneOffset.UTC);
    }
}
