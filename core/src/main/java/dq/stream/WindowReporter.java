package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.Cores;
import dq.ScratchFolder;
import dq.Tasks;
import dq.engine.IdSet;
import dq.measure.Carryover;
import dq.measure.accuracy.PairedRows;
import dq.measure.accuracy.PaneIndexes;
import dq.result.MeasureResult;
import dq.result.Result;
import dq.run.Backend;
import dq.sink.BadRecordFiles;
import dq.sink.Sink;
import dq.sql.InferredTypes;
import dq.stream.buffer.Segment;
import dq.stream.buffer.WindowInput;
import dq.stream.checkpoint.Checkpoint;
import dq.stream.checkpoint.CheckpointStore;
import dq.stream.window.WindowReadiness;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads, measures, saves and sends closed windows in order, mostly on background threads. While one window is measured,
 * the one before it is saved and the next is loaded. After a failure, nothing more is saved.
 */
final class WindowReporter implements AutoCloseable {
    /** The stream loop blocks while this many steps are unfinished. */
    private static final int MAX_PENDING = 4;

    /** Reading, loading and measuring can each keep a core busy. */
    private static final int STAGES = 3;

    /**
     * A closed window.
     *
     * @param held by source, the ids of the records that later windows can still see
     * @param spent the segments that no later window needs
     */
    record Closed(
            WindowReadiness.Due due,
            List<WindowInput> windowInputs,
            Checkpoint.Progress progress,
            Map<String, IdSet> held,
            List<Segment> spent) {}

    private final StreamContext context;
    private final Backend backend;
    private final CheckpointStore checkpointStore;
    private final Sink sinks;
    private final StreamListener listener;
    private final WindowMeasurer measurer;
    private final PaneIndexes paneIndexes = new PaneIndexes();
    private final ExecutorService loading = Tasks.pool("load", 1);
    private final ExecutorService measuring = Tasks.pool("measure", 1);
    private final ExecutorService saving = Tasks.pool("save", 1);
    private final Deque<Future<?>> pending = new ArrayDeque<>();

    /** The checkpoint as it will be once the steps so far are saved. From the first step on, only the measuring thread uses it. */
    private @Nullable Checkpoint latest;

    /** Creates a reporter. {@code measuredBefore} says whether this run has already reported a window. */
    WindowReporter(
            StreamContext context,
            Backend backend,
            boolean measuredBefore,
            CheckpointStore checkpointStore,
            Sink sinks,
            StreamListener listener) {
        this.context = context;
        this.backend = backend;
        this.checkpointStore = checkpointStore;
        this.sinks = sinks;
        this.listener = listener;
        measurer = new WindowMeasurer(context, backend, measuredBefore);
    }

    /** Saves a new job's first checkpoint, in turn like any other. It must come before every other step. */
    void begin(Checkpoint first) {
        latest = first;
        save(UnaryOperator.identity());
    }

    /**
     * Queues a window, and waits for the one before it to be loaded, since a window is in the heap until then. With few
     * cores it loads this one itself. Reading on would only take turns with the load, and push its records out of the
     * cache.
     */
    void window(Closed closed) {
        FutureTask<Set<String>> loaded = new FutureTask<>(() -> load(closed.windowInputs()));
        if (Cores.COUNT < STAGES) {
            loaded.run();
        } else {
            Future<?> earlier = loading.submit(() -> {});
            loading.execute(loaded);
            Tasks.await(earlier);
        }
        inTurn(before -> {
            Set<String> warnings = Tasks.await(loaded);
            PairedRows pairedRows = new PairedRows(
                    before.claims(), context.plan().waitFor() == null ? PairedRows.Scope.MARGIN : PairedRows.Scope.ALL);
            Carryover carryover = new Carryover(
                    closed.due().window().start(),
                    pairedRows,
                    paneIndexes,
                    context.partlyRead(closed.due()),
                    before.sequences());
            InferredTypes types = new InferredTypes(before.types());
            Report report = report(
                    closed.windowInputs(),
                    badRecords -> measurer.measure(
                            closed.due(), closed.windowInputs(), carryover, types, badRecords, warnings));
            Map<PairedRows.Owner, IdSet> standing = new LinkedHashMap<>();
            context.claimants()
                    .forEach(owner -> standing.put(
                            owner,
                            pairedRows
                                    .all(owner)
                                    .intersection(requireNonNull(closed.held().get(owner.target())))));
            return new Step(
                    before.advanced(closed.progress(), standing).learned(types.all(), carryover.sequences()),
                    report,
                    closed.spent());
        });
    }

    private Set<String> load(List<WindowInput> windowInputs) {
        Set<String> warnings = new LinkedHashSet<>();
        for (WindowInput windowInput : windowInputs) {
            Stream.of(windowInput.before(), windowInput.own(), windowInput.after(), windowInput.late())
                    .flatMap(List::stream)
                    .forEach(segment -> segment.load(windowInput.source(), context, backend, warnings::add));
        }
        return warnings;
    }

    /** Reports unwindowed records and errors in a result that has no window. Its time is {@code lastAside}. */
    void reportWithoutWindow(List<WindowInput> windowInputs, Checkpoint.Progress progress, List<MeasureResult> errors) {
        inTurn(before -> new Step(
                before.advanced(progress, before.claims()),
                report(windowInputs, badRecords -> {
                    Result result = context.job()
                            .emptyResult(Instant.ofEpochMilli(progress.lastAside()), null)
                            .with(windowInputs.stream().map(WindowInput::result).toList(), List.of(), List.of());
                    for (MeasureResult error : errors) {
                        result = result.with(error);
                    }
                    return result;
                }),
                List.of()));
    }

    /** Updates the checkpoint without reporting a result. */
    void save(UnaryOperator<Checkpoint> change) {
        inTurn(before -> new Step(change.apply(before), null, List.of()));
    }

    private interface Measuring {
        Result into(@Nullable BadRecordFiles badRecords);
    }

    /** A result that is ready to be sent. Its bad records are in the folder. */
    private record Report(Result result, SortedMap<String, Path> badRecords, ScratchFolder folder) {}

    /** What there is to save and to send, and the segments to discard afterwards. */
    private record Step(Checkpoint checkpoint, @Nullable Report report, List<Segment> spent) {}

    private Report report(List<WindowInput> windowInputs, Measuring measuring) {
        ScratchFolder folder = context.scratch().child();
        if (!context.options().keepsBadRecords(context.job())) {
            return new Report(measuring.into(null), new TreeMap<>(), folder);
        }
        BadRecordFiles badRecords = new BadRecordFiles(folder.newPath("bad"));
        Result result = measuring.into(badRecords);
        windowInputs.forEach(windowInput -> windowInput.writeBadRecords(badRecords));
        return new Report(result, badRecords.files(), folder);
    }

    /** Queues a step, which is worked out from the checkpoint that the step before it leaves. */
    private void inTurn(Function<Checkpoint, Step> next) {
        Future<?> previous = Objects.requireNonNullElse(pending.peekLast(), CompletableFuture.completedFuture(null));
        Future<Step> measured = measuring.submit(() -> {
            // Trends and drift compare a window with the history, which must have the window before it.
            if (context.job().monitoring().history() != null) {
                Tasks.await(previous);
            }
            Step step = next.apply(latest == null ? checkpointStore.current() : latest);
            latest = step.checkpoint();
            return step;
        });
        pending.add(saving.submit(() -> {
            Tasks.await(previous);
            commit(Tasks.await(measured));
        }));
        settle(MAX_PENDING - 1);
    }

    private void commit(Step step) {
        Report report = step.report();
        if (report == null) {
            checkpointStore.save(step.checkpoint());
            return;
        }
        checkpointStore.commit(
                step.checkpoint(), context.job().envelope(report.result(), report.badRecords()), envelope -> {
                    listener.result(report.result());
                    sinks.send(envelope);
                });
        report.folder().close();
        step.spent().forEach(segment -> segment.discard(backend.engine()));
    }

    /** Rethrows the failure of a finished step, if there is one. */
    void check() {
        settle(MAX_PENDING);
    }

    /** Waits until every step has finished. */
    void finish() {
        settle(0);
    }

    private void settle(int left) {
        while (!pending.isEmpty() && (pending.size() > left || pending.element().isDone())) {
            Tasks.await(pending.element());
            pending.remove();
        }
    }

    /** Waits for the submitted steps to end, since they use the checkpoint and the engine. */
    @Override
    public void close() {
        try {
            for (ExecutorService stage : List.of(loading, measuring, saving)) {
                stage.shutdown();
                stage.awaitTermination(1, TimeUnit.DAYS);
            }
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }
}
