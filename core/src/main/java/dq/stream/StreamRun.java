package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.Address;
import dq.ClosedPipe;
import dq.Failures;
import dq.RunException;
import dq.Scratch;
import dq.Stop;
import dq.Tasks;
import dq.UsageException;
import dq.alert.Pager;
import dq.job.Job;
import dq.job.StreamPlan;
import dq.kafka.Reach;
import dq.result.Result;
import dq.run.Backend;
import dq.run.RunOptions;
import dq.sink.Sink;
import dq.sink.SinkPlan;
import dq.source.Source;
import dq.store.Store;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.apache.kafka.common.errors.RetriableException;

/** A job with a {@code stream}: a result for each window, from where its checkpoint left off. */
public final class StreamRun {
    private final Setting setting;
    private final Reach reach;
    private final Stop stop;
    private final StreamListener listener;
    private final List<Inflow> inflows = new ArrayList<>();

    private final Pager pager;

    private StreamRun(Setting setting, Reach reach, Stop stop, StreamListener listener, Pager pager) {
        this.pager = pager;
        this.setting = setting;
        this.reach = reach;
        this.stop = stop;
        this.listener = listener;
    }

    /**
     * Blocks until the present end, or until a stop is requested and the closed windows have been reported.
     *
     * @throws UsageException if the checkpoint does not fit the job
     * @throws RunException if a source, a sink or the checkpoint fails; the next run goes on without loss
     */
    public static void run(Job job, RunOptions options, Reach reach, Stop stop, StreamListener listener) {
        try (Scratch scratch = Scratch.create()) {
            Setting setting = Setting.of(job, options, scratch);
            try (Store store = Store.open(setting.plan().checkpoint())) {
                run(setting, store, reach, stop, listener, source -> {
                    Address.Topic topic = (Address.Topic) source.address();
                    return new KafkaTap(
                            source.topic().cluster(options.inputs().kafka()), topic.name(), setting.remedy());
                });
            }
        }
    }

    static void run(
            Setting setting, Store store, Reach reach, Stop stop, StreamListener listener, Function<Source, Tap> taps) {
        List<SinkPlan> plans = new ArrayList<>(setting.job().keepers());
        Optional.ofNullable(setting.options().badRecords())
                .map(SinkPlan::ofBadRecords)
                .ifPresent(plans::add);
        try (Ledger ledger = Ledger.open(store, setting)) {
            Job job = setting.job();
            Pager pager = new Pager(job.watch().alerts(), store, listener::notice);
            plans.add(SinkPlan.ofResults(() -> pager));
            StreamRun run = new StreamRun(setting, reach, stop, listener, pager);
            try {
                run.run(ledger, plans, taps);
            } catch (ClosedPipe unread) {
                throw unread;
            } catch (RuntimeException | Error e) {
                Failures failures = new Failures();
                failures.add(e);
                failures.attempt(() -> run.alert(e));
                failures.throwIfAny();
            }
            pager.finish();
        }
    }

    private void alert(Throwable failure) {
        Job job = setting.job();
        Instant now = setting.options().clock().instant();
        pager.send(
                job.parcel(Result.unfinished(job.name(), now, null, RunException.describe(failure)), new TreeMap<>()));
    }

    private void run(Ledger ledger, List<SinkPlan> plans, Function<Source, Tap> taps) {
        ExecutorService sampling = Tasks.pool("sample", 1);
        try (Sink sinks = SinkPlan.open(plans, setting.options().inputs().kafka());
                Backend backend = setting.options().backend(setting.scratch());
                Reporter reporter = new Reporter(setting, backend, ledger, sinks, listener)) {
            Optional<Checkpoint> saved = recover(ledger, sinks);
            setting.job().sources().stream()
                    .filter(Source::isWindowed)
                    .forEach(source -> inflows.add(new Inflow(source, taps.apply(source), setting, backend)));
            read(
                    saved,
                    ledger,
                    reporter,
                    new Sampler(
                            inflows, setting.plan().waitFor(), setting.options().clock()::millis, sampling));
        } finally {
            sampling.shutdownNow();
            inflows.forEach(inflow -> inflow.tap.close());
        }
    }

    private Optional<Checkpoint> recover(Ledger ledger, Sink sinks) {
        for (Source source : setting.job().sources()) {
            if (source.address() instanceof Address.File file && !Files.exists(file.path())) {
                throw RunException.of("read " + file, new NoSuchFileException(file.toString()));
            }
        }
        Optional<Checkpoint> saved = ledger.load();
        saved.ifPresent(checkpoint -> {
            ledger.resend(parcel -> {
                listener.resent(parcel);
                sinks.send(parcel);
            });
            setting.claimants().stream()
                    .filter(owner -> checkpoint.progress().reported() != WindowCloser.NEVER
                            && !checkpoint.claims().containsKey(owner))
                    .forEach(
                            owner -> listener.notice(
                                    owner.measure()
                                            + " is new to this checkpoint, so at first it may take the counterparts of earlier windows for extra"));
        });
        return saved;
    }

    /**
     * Waits for a broker that is away at the start: without limit when live, and otherwise for a minute. The alerts hear
     * of it at once, since the address may be wrong. It gives nothing if a stop is requested meanwhile.
     */
    private Optional<Sampler.Taken> firstSample(Sampler sampler) {
        long began = System.nanoTime();
        for (int attempt = 0; ; attempt++) {
            try {
                return Optional.of(sampler.take());
            } catch (RunException e) {
                boolean overdue =
                        reach != Reach.FOR_EVER && System.nanoTime() - began > StreamLoop.LONGEST_STALL.toNanos();
                if (overdue || !(e.getCause() instanceof RetriableException)) {
                    throw e;
                }
                listener.status("still trying: " + e.getMessage());
                if (attempt == 0) {
                    listener.notice("still trying: " + e.getMessage());
                    alert(e);
                }
                if (stop.sleep(Duration.ofSeconds(1))) {
                    return Optional.empty();
                }
            }
        }
    }

    private void read(Optional<Checkpoint> saved, Ledger ledger, Reporter reporter, Sampler sampler) {
        Sampler.Taken first = firstSample(sampler).orElse(null);
        if (first == null) {
            return;
        }
        for (Inflow inflow : inflows) {
            String name = inflow.source.name();
            inflow.open(
                    saved.map(checkpoint -> checkpoint.progress().topics().get(name))
                            .orElse(null),
                    requireNonNull(first.extents().get(name)));
        }
        if (saved.isEmpty()) {
            ledger.save(firstCheckpoint());
        }
        Checkpoint from = ledger.current();
        long began = first.sample().time();
        WindowCloser closer = new WindowCloser(
                setting.grid(),
                inflows.stream().map(inflow -> inflow.lane).toList(),
                from.progress().reported(),
                from.floor(),
                liveFrom(from, began),
                first.sample());
        StreamLoop loop = new StreamLoop(
                setting,
                inflows,
                closer,
                reporter,
                new Commentary(listener, setting.plan().waitFor()),
                from,
                stop);
        if (reach == Reach.FOR_EVER) {
            loop.live(sampler);
            return;
        }
        Map<String, Map<Integer, Long>> ends = new HashMap<>();
        inflows.forEach(inflow -> ends.put(inflow.source.name(), inflow.tap.readableEnds(listener::notice)));
        loop.once(ends, began);
    }

    private Checkpoint firstCheckpoint() {
        long floor = setting.plan().start() instanceof StreamPlan.Start.At at
                ? at.time().toEpochMilli()
                : WindowCloser.NEVER;
        return new Checkpoint(
                setting.job().name(),
                setting.grid().size(),
                setting.grid().slide(),
                floor,
                StreamLoop.progressOf(inflows, WindowCloser.NEVER, WindowCloser.NEVER),
                WindowCloser.NEVER,
                Map.of(),
                Map.of(),
                null);
    }

    /** Windows that were due before this run are backlog. A new job vouches only for those that it sees from their start. */
    private OptionalLong liveFrom(Checkpoint from, long began) {
        Grid grid = setting.grid();
        if (reach != Reach.FOR_EVER) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(
                from.progress().reported() == WindowCloser.NEVER
                        ? grid.lastWith(Math.max(began, from.floor()) - 1) + grid.slide()
                        : grid.firstWith(began - grid.grace()));
    }
}
