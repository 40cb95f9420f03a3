package dq.serve;

import dq.RunException;
import dq.StopSignal;
import dq.Tasks;
import dq.job.Job;
import dq.job.StreamConfig;
import dq.result.Result;
import dq.run.RunOptions;
import dq.value.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/** Runs each scheduled or streaming job on a thread of its own. */
public final class JobService {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(2);
    private static final Duration MAX_PAUSE = Duration.ofMinutes(5);

    /** Receives the jobs' results and notices. It is called from every job's thread. */
    public interface Log {
        void result(Job job, Result result);

        void notice(String job, String text);
    }

    final RunOptions options;
    final StopSignal stop;
    final Log log;

    /** Limits how many batches run at once. */
    final Semaphore batches;

    public JobService(RunOptions options, int parallel, StopSignal stop, Log log) {
        this.options = options;
        this.stop = stop;
        this.log = log;
        batches = new Semaphore(parallel, true);
    }

    /** Runs the jobs, and blocks until a stop is requested and the runs in progress have ended. */
    public void run(List<ServedJob> jobs) {
        List<Future<Boolean>> threads = new ArrayList<>();
        for (ServedJob served : jobs) {
            served.job()
                    .flatMap(job -> loopOf(served, job))
                    .ifPresent(loop -> threads.add(Tasks.start("job", () -> runWithRestarts(served, loop))));
        }
        stop.await();
        threads.forEach(Tasks::await);
    }

    private Optional<Runnable> loopOf(ServedJob served, Job job) {
        StreamConfig stream = job.stream();
        return stream != null
                ? Optional.of(new StreamJobRunner(this, served, job, stream))
                : Optional.ofNullable(job.monitoring().schedule())
                        .map(schedule -> new ScheduledJobRunner(this, served, schedule));
    }

    /** Runs the loop, and restarts it with exponential backoff when it fails. Returns whether a stop was requested. */
    private boolean runWithRestarts(ServedJob served, Runnable loop) {
        Duration pause = FIRST_PAUSE;
        while (!stop.requested()) {
            long began = System.nanoTime();
            try {
                loop.run();
                break;
            } catch (RuntimeException | Error e) {
                fail(served, e);
            }
            pause = System.nanoTime() - began > MAX_PAUSE.toNanos() ? FIRST_PAUSE : pause;
            served.doing("stopped; starting again within " + Durations.roughly(pause.toMillis()));
            stop.sleep(pause);
            pause = Collections.min(List.of(pause.multipliedBy(2), MAX_PAUSE));
        }
        return stop.requested();
    }

    void fail(ServedJob served, Throwable failure) {
        String cause = RunException.describe(failure);
        served.trouble(cause);
        log.notice(served.name(), cause);
    }
}
