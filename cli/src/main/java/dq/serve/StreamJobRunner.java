package dq.serve;

import dq.job.Job;
import dq.job.StreamConfig;
import dq.kafka.ReadLimit;
import dq.result.Result;
import dq.sink.ResultEnvelope;
import dq.stream.StreamListener;
import dq.stream.StreamRun;
import java.time.Duration;
import java.time.Instant;

/** Runs a stream job until a stop or a failure, and keeps its state current. */
final class StreamJobRunner implements Runnable, StreamListener {
    /** A restarted stream counts as recovered after running this long, even if no window has closed yet. */
    private static final Duration SETTLED = Duration.ofSeconds(30);

    private static final Duration SPARE = Duration.ofMinutes(1);

    private final JobService service;
    private final ServedJob served;
    private final Job job;
    private final StreamConfig plan;
    private volatile Instant began = Instant.EPOCH;
    private volatile boolean blind;

    StreamJobRunner(JobService service, ServedJob served, Job job, StreamConfig plan) {
        this.service = service;
        this.served = served;
        this.job = job;
        this.plan = plan;
    }

    @Override
    public void run() {
        began = service.options.clock().instant();
        blind = false;
        served.doing("starting");
        // A new job's first complete window may start up to one slide from now.
        served.overdue(began.plus(plan.window()).plus(maxResultGap()));
        StreamRun.run(job, service.options, ReadLimit.FOR_EVER, service.stop, this);
    }

    private Duration maxResultGap() {
        return plan.slide().plus(plan.grace()).plus(SPARE);
    }

    @Override
    public void result(Result result) {
        recover();
        served.overdue(service.options.clock().instant().plus(maxResultGap()));
        served.counters().add(result);
        service.log.result(job, result);
    }

    private synchronized void recover() {
        if (!blind) {
            served.trouble(null);
        }
    }

    @Override
    public synchronized void outage(Result error) {
        blind = true;
        served.trouble(String.join("\n", error.measures().get(0).verdict().reasons()));
        served.lag(null);
        served.counters().add(error);
        service.log.result(job, error);
    }

    @Override
    public synchronized void outageOver() {
        blind = false;
        recover();
    }

    @Override
    public void lag(Lag lag) {
        served.lag(blind ? null : lag);
    }

    @Override
    public void resent(ResultEnvelope envelope) {
        notice("the last run stopped while sending " + envelope.id() + ", so it is sent again");
    }

    @Override
    public void status(String line) {
        served.doing(line);
        if (service.options.clock().instant().isAfter(began.plus(SETTLED))) {
            recover();
        }
    }

    @Override
    public void notice(String line) {
        service.log.notice(served.name(), line);
    }
}
