package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.ClosedPipeException;
import dq.FailureCollector;
import dq.RunException;
import dq.ScratchFolder;
import dq.StopSignal;
import dq.Tasks;
import dq.UsageException;
import dq.alert.StreamAlerter;
import dq.connector.SourceConfig;
import dq.io.Address;
import dq.io.FolderStore;
import dq.job.Job;
import dq.job.StreamConfig;
import dq.kafka.ReadLimit;
import dq.measure.LaterRowsNeeded;
import dq.run.Backend;
import dq.run.RunOptions;
import dq.sink.Sink;
import dq.sink.SinkConfig;
import dq.stream.checkpoint.Checkpoint;
import dq.stream.checkpoint.CheckpointStore;
import dq.stream.window.WindowAssigner;
import dq.stream.window.WindowCloser;
import dq.stream.window.WindowReadiness;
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
import org.jspecify.annotations.Nullable;

/** Runs a job that has a {@code stream} section. It resumes from the checkpoint, and gives a result per window. */
public final class StreamRun {
    /** The look-ahead starts at the window's length, or at this if that is less. */
    private static final Duration FIRST_LOOK_AHEAD = Duration.ofMinutes(1);

    private final StreamContext context;
    private final ReadLimit readLimit;
    private final StopSignal stop;
    private final StreamListener listener;
    private final List<TopicIngestor> ingestors = new ArrayList<>();

    private final StreamAlerter alerter;
    private final OutageWatch outages;

    /** How many milliseconds past a window's deadline a long backlog is searched under {@code wait-for}. */
    private long lookAhead;

    /** The checkpoint and the time at which the run began. Starting again does not change them. */
    private @Nullable Beginning beginning;

    private record Beginning(Checkpoint checkpoint, long time) {}

    private StreamRun(
            StreamContext context,
            ReadLimit readLimit,
            StopSignal stop,
            StreamListener listener,
            StreamAlerter alerter) {
        lookAhead = Math.min(context.assigner().size(), FIRST_LOOK_AHEAD.toMillis());
        this.alerter = alerter;
        outages = new OutageWatch(
                context.job(), listener, alerter, context.options().clock());
        this.context = context;
        this.readLimit = readLimit;
        this.stop = stop;
        this.listener = listener;
    }

    /**
     * Runs the stream, and blocks until it reaches the read limit or a stop is requested, and the closed windows have
     * been reported.
     *
     * @throws UsageException if the checkpoint does not fit the job
     * @throws RunException if a source, a sink or the checkpoint fails; the next run resumes without losing data
     */
    public static void run(Job job, RunOptions options, ReadLimit readLimit, StopSignal stop, StreamListener listener) {
        try (ScratchFolder scratch = ScratchFolder.create()) {
            StreamContext context = StreamContext.of(job.withPrimaryKeys(), options, scratch);
            try (FolderStore store = FolderStore.open(context.plan().checkpoint())) {
                run(context, store, readLimit, stop, listener, source -> {
                    Address.Topic topic = (Address.Topic) source.address();
                    return new KafkaTopicReader(
                            source.topic().clients(options.readContext().kafka()), topic.name(), context.remedy());
                });
            }
        }
    }

    static void run(
            StreamContext context,
            FolderStore store,
            ReadLimit readLimit,
            StopSignal stop,
            StreamListener listener,
            Function<SourceConfig, TopicReader> readers) {
        List<SinkConfig> plans = new ArrayList<>(context.job().resultSinks());
        Optional.ofNullable(context.options().badRecords())
                .map(SinkConfig::ofBadRecords)
                .ifPresent(plans::add);
        try (CheckpointStore checkpointStore = CheckpointStore.open(store, context)) {
            Job job = context.job();
            StreamAlerter alerter = new StreamAlerter(job.monitoring().alerts(), store, listener::notice);
            plans.add(SinkConfig.ofResults(() -> alerter));
            StreamRun run = new StreamRun(context, readLimit, stop, listener, alerter);
            try {
                run.run(checkpointStore, plans, readers);
            } catch (ClosedPipeException unread) {
                throw unread;
            } catch (RuntimeException | Error e) {
                FailureCollector failures = new FailureCollector();
                failures.add(e);
                failures.attempt(() -> run.alert(e));
                failures.throwIfAny();
            }
            alerter.finish();
        }
    }

    private void alert(Throwable failure) {
        Job job = context.job();
        Instant now = context.options().clock().instant();
        alerter.send(job.envelope(job.unfinished(now, job.masked(RunException.describe(failure))), new TreeMap<>()));
    }

    /** Reads on from the checkpoint, and does so again with a longer look-ahead each time that a window needs one. */
    private void run(
            CheckpointStore checkpointStore, List<SinkConfig> plans, Function<SourceConfig, TopicReader> readers) {
        try (Sink sinks = SinkConfig.open(plans, context.options().readContext().kafka())) {
            Optional<Checkpoint> saved = recover(checkpointStore, sinks);
            while (true) {
                try (ScratchFolder scratch = context.scratch().child()) {
                    attempt(context.with(scratch), saved, checkpointStore, sinks, readers);
                    return;
                } catch (LaterRowsNeeded e) {
                    long maxWait = context.plan().maxWait().toMillis();
                    lookAhead = lookAhead < maxWait ? maxWait : WindowReadiness.Due.WHOLE;
                    saved = Optional.of(checkpointStore.current());
                }
            }
        }
    }

    /** Opens the engine and the topics, and reads on. The given context has a scratch folder for this attempt alone. */
    private void attempt(
            StreamContext attempt,
            Optional<Checkpoint> saved,
            CheckpointStore checkpointStore,
            Sink sinks,
            Function<SourceConfig, TopicReader> readers) {
        ExecutorService sampling = Tasks.pool("sample", 1);
        boolean measuredBefore = beginning != null
                && beginning.checkpoint().progress().reported()
                        != checkpointStore.current().progress().reported();
        try (Backend backend = context.options().backend(context.job(), attempt.scratch());
                WindowReporter reporter =
                        new WindowReporter(attempt, backend, measuredBefore, checkpointStore, sinks, listener)) {
            context.job().sources().stream()
                    .filter(SourceConfig::isWindowed)
                    .forEach(source ->
                            ingestors.add(new TopicIngestor(source, readers.apply(source), attempt, backend)));
            read(
                    saved,
                    checkpointStore,
                    reporter,
                    new OffsetPoller(
                            List.copyOf(ingestors),
                            context.plan().waitFor(),
                            context.options().clock()::millis,
                            sampling));
        } finally {
            sampling.shutdownNow();
            ingestors.forEach(ingestor -> ingestor.reader.close());
            ingestors.clear();
        }
    }

    private Optional<Checkpoint> recover(CheckpointStore checkpointStore, Sink sinks) {
        for (SourceConfig source : context.job().sources()) {
            if (source.address() instanceof Address.File file && !Files.exists(file.path())) {
                throw RunException.of("read " + file, new NoSuchFileException(file.toString()));
            }
        }
        Optional<Checkpoint> saved = checkpointStore.load();
        saved.ifPresent(checkpoint -> {
            checkpointStore.resend(envelope -> {
                listener.resent(envelope);
                sinks.send(envelope);
            });
            context.claimants().stream()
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
     * Takes the first offset snapshot, or returns empty if a stop is requested first. A live run waits indefinitely for
     * an unreachable broker, and other runs wait a minute. An alert is sent at once, since the address may be wrong.
     */
    private Optional<OffsetPoller.Polled> firstSnapshot(OffsetPoller poller) {
        long began = System.nanoTime();
        for (int attempt = 0; ; attempt++) {
            try {
                return Optional.of(poller.take());
            } catch (RunException e) {
                boolean overdue =
                        readLimit != ReadLimit.FOR_EVER && System.nanoTime() - began > StreamLoop.MAX_STALL.toNanos();
                if (overdue || !(e.getCause() instanceof RetriableException)) {
                    throw e;
                }
                listener.status("still trying: " + e.getMessage());
                if (attempt == 0) {
                    listener.notice("still trying: " + e.getMessage());
                    if (readLimit == ReadLimit.FOR_EVER) {
                        outages.raise(String.valueOf(e.getMessage()));
                    } else {
                        alert(e);
                    }
                }
                if (stop.sleep(Duration.ofSeconds(1))) {
                    return Optional.empty();
                }
            }
        }
    }

    private void read(
            Optional<Checkpoint> saved, CheckpointStore checkpointStore, WindowReporter reporter, OffsetPoller poller) {
        OffsetPoller.Polled first = firstSnapshot(poller).orElse(null);
        if (first == null) {
            return;
        }
        for (TopicIngestor ingestor : ingestors) {
            String name = ingestor.source.name();
            ingestor.open(
                    saved.map(checkpoint -> checkpoint.progress().topics().get(name))
                            .orElse(null),
                    requireNonNull(first.extents().get(name)));
        }
        Checkpoint from = saved.isEmpty() ? firstCheckpoint() : checkpointStore.current();
        if (saved.isEmpty()) {
            reporter.begin(from);
        }
        long began = first.offsetSnapshot().time();
        beginning = beginning == null ? new Beginning(from, began) : beginning;
        WindowCloser closer = new WindowCloser(
                context.assigner(),
                ingestors.stream().map(ingestor -> ingestor.topicState).toList(),
                from.progress().reported(),
                from.floor(),
                liveFrom(beginning.checkpoint(), beginning.time()),
                lookAhead,
                first.offsetSnapshot());
        StreamLoop loop = new StreamLoop(
                context,
                ingestors,
                closer,
                reporter,
                new StreamStatusReporter(listener, context.plan().waitFor()),
                from,
                stop);
        if (readLimit == ReadLimit.FOR_EVER) {
            loop.live(poller, outages);
            return;
        }
        Map<String, Map<Integer, Long>> ends = new HashMap<>();
        ingestors.forEach(ingestor -> ends.put(ingestor.source.name(), ingestor.reader.readableEnds(listener::notice)));
        loop.once(ends, began);
    }

    private Checkpoint firstCheckpoint() {
        long floor = context.plan().start() instanceof StreamConfig.Start.At at
                ? at.time().toEpochMilli()
                : WindowCloser.NEVER;
        return new Checkpoint(
                context.job().name(),
                context.assigner().size(),
                context.assigner().slide(),
                floor,
                StreamLoop.progressOf(ingestors, WindowCloser.NEVER, WindowCloser.NEVER),
                WindowCloser.NEVER,
                Map.of(),
                Map.of(),
                Map.of(),
                null);
    }

    /**
     * Returns the start of the first window that a live run reports even if it is empty. Windows that were due before
     * this run are backlog, and a new job reports an empty window only if it was running when that window began.
     */
    private OptionalLong liveFrom(Checkpoint from, long began) {
        WindowAssigner assigner = context.assigner();
        if (readLimit != ReadLimit.FOR_EVER) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(
                from.progress().reported() == WindowCloser.NEVER
                        ? assigner.lastWith(Math.max(began, from.floor()) - 1) + assigner.slide()
                        : assigner.firstWith(began - assigner.grace()));
    }
}
