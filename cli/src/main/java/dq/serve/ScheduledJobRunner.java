package dq.serve;

import dq.RunException;
import dq.job.Job;
import dq.run.MonitoredRun;
import dq.run.TableInspector;
import dq.schedule.JobLock;
import dq.schedule.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Runs a job at each firing of its schedule. If it has missed several firings, it runs only the latest. */
final class ScheduledJobRunner implements Runnable {
    /** The longest single sleep. It is short because a sleep does not count time while the machine is suspended. */
    private static final Duration MAX_SLEEP = Duration.ofSeconds(30);

    private final JobService service;
    private final ServedJob served;
    private final Schedule schedule;

    ScheduledJobRunner(JobService service, ServedJob served, Schedule schedule) {
        this.service = service;
        this.served = served;
        this.schedule = schedule;
    }

    /** Runs until a stop is requested or the schedule ends. It throws only if the job's checkpoint fails. */
    @Override
    public void run() {
        Optional<Instant> done = withLock(jobLock -> jobLock.served().orElseGet(() -> {
            Instant start = now();
            jobLock.served(start);
            return start;
        }));
        served.trouble(null);
        while (done.isPresent()) {
            Optional<Instant> due = schedule.next(done.get());
            served.next(due.orElse(null));
            served.doing(due.isPresent() ? "" : "its schedule has ended");
            if (due.isEmpty() || !sleepUntil(due.get())) {
                return;
            }
            Instant firing = schedule.latest(due.get(), now());
            if (!firing.equals(due.get())) {
                notice("missed the firings from " + due.get() + " on, and makes up the one of " + firing
                        + "; dq measure --at TIME runs another");
            }
            served.next(schedule.next(firing).orElse(null));
            done = fire(firing);
        }
    }

    private Instant now() {
        return service.options.clock().instant();
    }

    private boolean sleepUntil(Instant due) {
        while (!service.stop.requested() && now().isBefore(due)) {
            service.stop.sleep(Collections.min(List.of(Duration.between(now(), due), MAX_SLEEP)));
        }
        return !service.stop.requested();
    }

    /** Handles a firing. Returns the latest firing handled, or empty if a stop came first and left this one due. */
    private Optional<Instant> fire(Instant firing) {
        Job job = served.firedAt(firing);
        MonitoredRun run = new MonitoredRun(job, service.options);
        try {
            if (!run.awaitFiles(firing, service.options.clock(), service.stop, this::waiting)) {
                return Optional.empty();
            }
        } catch (RunException e) {
            service.fail(served, e);
            return once(firing, () -> {});
        }
        served.doing("waiting for other jobs");
        service.batches.acquireUninterruptibly();
        try {
            return service.stop.requested() ? Optional.empty() : once(firing, () -> measure(job, run));
        } finally {
            service.batches.release();
        }
    }

    /** Does the work under the job's lock, unless another process serving the job has already handled the firing. */
    private Optional<Instant> once(Instant firing, Runnable work) {
        return withLock(jobLock -> jobLock.served()
                .filter(done -> !done.isBefore(firing))
                .orElseGet(() -> {
                    work.run();
                    jobLock.served(firing);
                    return firing;
                }));
    }

    private void measure(Job job, MonitoredRun run) {
        served.doing("running");
        try {
            run.run(TableInspector.NONE, result -> {
                served.counters().add(result);
                service.log.result(job, result);
            });
            served.trouble(null);
        } catch (RuntimeException | Error e) {
            service.fail(served, e);
        }
    }

    private Optional<Instant> withLock(Function<JobLock, Instant> work) {
        return JobLock.await(schedule, service.stop, this::waiting).map(jobLock -> {
            try (jobLock) {
                return work.apply(jobLock);
            }
        });
    }

    private void waiting(String text) {
        served.doing(text);
        notice(text);
    }

    private void notice(String text) {
        service.log.notice(served.name(), text);
    }
}
