package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.StopSignal;
import dq.Words;
import dq.engine.IdSet;
import dq.result.MeasureResult;
import dq.stream.buffer.Segment;
import dq.stream.buffer.WindowInput;
import dq.stream.checkpoint.Checkpoint;
import dq.stream.window.WindowCloser;
import dq.stream.window.WindowReadiness;
import dq.value.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Polls the topics, feeds the {@link WindowCloser}, and passes each closed window to the {@link WindowReporter}. */
final class StreamLoop {
    private static final Duration BUSY_WAIT = Duration.ofMillis(5);
    private static final Duration IDLE_WAIT = Duration.ofMillis(20);
    static final Duration MAX_STALL = Duration.ofSeconds(60);

    private final StreamContext context;
    private final List<TopicIngestor> ingestors;
    private final WindowCloser closer;
    private final WindowReporter reporter;
    private final StreamStatusReporter statusReporter;
    private final StopSignal stop;
    private long lastAside;
    private long waitingSince;
    private boolean waitReported;

    StreamLoop(
            StreamContext context,
            List<TopicIngestor> ingestors,
            WindowCloser closer,
            WindowReporter reporter,
            StreamStatusReporter statusReporter,
            Checkpoint from,
            StopSignal stop) {
        this.context = context;
        this.ingestors = ingestors;
        this.closer = closer;
        this.reporter = reporter;
        this.statusReporter = statusReporter;
        this.stop = stop;
        lastAside = from.progress().lastAside();
        waitingSince = from.waitingSince();
    }

    /** Runs until a stop is requested. */
    void live(OffsetPoller poller, OutageWatch outages) {
        boolean moving = true;
        while (!stop.requested()) {
            WindowReadiness readiness = closeWhatIsDue(now());
            poller.poll(readiness).ifPresent(taken -> {
                ingestors.forEach(ingestor ->
                        ingestor.adopt(requireNonNull(taken.extents().get(ingestor.source.name()))));
                closer.observe(taken.offsetSnapshot());
                if (outage().isEmpty()) {
                    outages.seen();
                }
            });
            if (poller.trouble().isEmpty()) {
                watchPipeline(readiness);
            }
            moving = fetch(now(), moving);
            Optional<String> trouble = poller.trouble().or(() -> outage().map(RunException::getMessage));
            outages.check(trouble);
            statusReporter.update(readiness, moving, lag(), trouble, now());
        }
        finish();
    }

    /**
     * Runs until the given end offsets, which are by source and partition, have been reached.
     *
     * @param began the time of the run's only offset snapshot; a window that was not due by then stays open
     */
    void once(Map<String, Map<Integer, Long>> ends, long began) {
        boolean moving = true;
        long lastMove = System.nanoTime();
        WindowReadiness readiness = closeWhatIsDue(began);
        while (!stop.requested()
                && ingestors.stream()
                        .anyMatch(ingestor ->
                                hasMore(ingestor, requireNonNull(ends.get(ingestor.source.name())), began))) {
            moving = fetch(began, moving);
            outage().ifPresent(failure -> {
                throw failure;
            });
            readiness = closeWhatIsDue(began);
            statusReporter.update(readiness, moving, lag(), Optional.empty(), now());
            lastMove = moving ? System.nanoTime() : lastMove;
            if (System.nanoTime() - lastMove > MAX_STALL.toNanos()) {
                throw new RunException("Nothing arrived for a minute, with " + Words.count(lag(), "offset")
                        + " still to read; the broker is down or a topic is gone");
            }
        }
        if (!stop.requested()) {
            watchPipeline(readiness);
            if (ingestors.stream()
                    .map(TopicIngestor::unreported)
                    .anyMatch(unwindowed -> unwindowed.late() + unwindowed.malformed() > 0)) {
                reportWithoutWindow(List.of());
            }
            reporter.finish();
            statusReporter.conclude(readiness);
        }
        finish();
    }

    private Optional<RunException> outage() {
        return ingestors.stream()
                .flatMap(ingestor -> ingestor.outage().stream())
                .findFirst();
    }

    private boolean hasMore(TopicIngestor ingestor, Map<Integer, Long> ends, long now) {
        Set<Integer> ahead = closer.ahead(ingestor.topicState, now);
        return ingestor.topicState.partitionStates.values().stream()
                .anyMatch(partitionState -> !ahead.contains(partitionState.partition)
                        && partitionState.position < ends.getOrDefault(partitionState.partition, 0L));
    }

    /** Polls each topic once, and returns whether any advanced. It waits briefly if the last poll brought nothing. */
    private boolean fetch(long now, boolean moving) {
        boolean moved = false;
        boolean waited = moving;
        for (TopicIngestor ingestor : ingestors) {
            Set<Integer> ahead = closer.ahead(ingestor.topicState, now);

            boolean expecting = !waited
                    && ahead.size() < ingestor.topicState.partitionStates.size()
                    && closer.lag(ingestor.topicState) > 0;
            moved |= ingestor.poll(expecting ? BUSY_WAIT : Duration.ZERO, ahead, closer, this::now);
            waited |= expecting;
        }
        if (!moved && !waited) {
            stop.sleep(IDLE_WAIT);
        }
        return moved;
    }

    private WindowReadiness closeWhatIsDue(long now) {
        reporter.check();
        WindowReadiness readiness = closer.readiness(now);
        while (readiness instanceof WindowReadiness.Due due && !stop.requested()) {
            List<WindowInput> windowInputs =
                    ingestors.stream().map(ingestor -> ingestor.takeInput(due)).toList();
            closer.close(due.window());
            Map<String, IdSet> held = ingestors.stream()
                    .collect(Collectors.toMap(
                            ingestor -> ingestor.source.name(), ingestor -> ingestor.topicState.held()));
            List<Segment> spent = ingestors.stream()
                    .flatMap(ingestor -> ingestor.evict(closer).stream())
                    .toList();
            reporter.window(new WindowReporter.Closed(due, windowInputs, progress(), held, spent));
            waitingSince = WindowCloser.NEVER;
            waitReported = false;
            readiness = closer.readiness(now);
        }
        return readiness;
    }

    /**
     * Tracks how long the pipeline has kept a window waiting. If the wait exceeds {@code max-wait}, it reports an
     * error, once per window in each run.
     */
    private void watchPipeline(WindowReadiness readiness) {
        if (!(readiness instanceof WindowReadiness.Group)) {
            return;
        }
        if (waitingSince == WindowCloser.NEVER) {
            long since = now();
            waitingSince = since;
            reporter.save(checkpoint -> checkpoint.waiting(since));
        }
        if (!waitReported && now() - waitingSince >= context.plan().maxWait().toMillis()) {
            waitReported = true;
            reportWithoutWindow(List.of(MeasureResult.error(
                    "wait-for",
                    "wait-for",
                    statusReporter.describe(readiness) + ", and has for longer than max-wait ("
                            + Durations.roughly(context.plan().maxWait().toMillis())
                            + "); is the pipeline running, in that group?")));
        }
    }

    private void reportWithoutWindow(List<MeasureResult> errors) {
        // A result's time is its id, so the time must differ from that of earlier results and from any window start.
        lastAside = Math.max(now(), lastAside + 1);
        lastAside += Math.floorMod(lastAside, context.assigner().slide()) == 0 ? 1 : 0;
        reporter.reportWithoutWindow(
                ingestors.stream().map(ingestor -> ingestor.takeInput(null)).toList(), progress(), errors);
    }

    /**
     * Saves the progress and waits for pending reports. If late or malformed records are still unreported, the last
     * checkpoint is kept instead, so that the next run reads them again.
     */
    private void finish() {
        if (ingestors.stream().allMatch(ingestor -> ingestor.unreported().records() == 0)) {
            Checkpoint.Progress progress = progress();
            reporter.save(checkpoint -> checkpoint.advanced(progress, checkpoint.claims()));
        }
        reporter.finish();
    }

    private Checkpoint.Progress progress() {
        return progressOf(ingestors, closer.reported(), lastAside);
    }

    static Checkpoint.Progress progressOf(List<TopicIngestor> ingestors, long reported, long lastAside) {
        Map<String, Checkpoint.Topic> topics = new LinkedHashMap<>();
        ingestors.forEach(ingestor -> topics.put(ingestor.source.name(), ingestor.progress()));
        return new Checkpoint.Progress(reported, lastAside, topics);
    }

    private long lag() {
        return ingestors.stream()
                .mapToLong(ingestor -> closer.lag(ingestor.topicState))
                .sum();
    }

    private long now() {
        return context.options().clock().millis();
    }
}
