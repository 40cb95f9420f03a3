package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.Scratch;
import dq.Tasks;
import dq.engine.IdSet;
import dq.measure.Claims;
import dq.result.MeasureResult;
import dq.result.Result;
import dq.result.Window;
import dq.run.Backend;
import dq.sink.BadRecordFiles;
import dq.sink.Sink;
import dq.sql.InferredTypes;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads, measures, saves and sends what the loop has closed, in order and off its thread: while one window is measured
 * the next is loaded and a third is fetched. After a failure nothing more is saved.
 */
final class Reporter implements AutoCloseable {
    /** With this many steps unfinished, the loop waits. */
    private static final int MOST_PENDING = 3;

    /**
     * A closed window.
     *
     * @param held by source, the ids of the records that later windows can still see
     * @param spent the segments that no later window needs
     */
    record Closed(
            Window window,
            List<Cut> cuts,
            Checkpoint.Progress progress,
            Map<String, IdSet> held,
            List<Segment> spent) {}

    private final Setting setting;
    private final Backend backend;
    private final Ledger ledger;
    private final Sink sinks;
    private final StreamListener listener;
    private final WindowMeter meter;
    private final ExecutorService loading = Tasks.pool("load", 1);
    private final ExecutorService reporting = Tasks.pool("report", 1);
    private final Deque<Future<?>> pending = new ArrayDeque<>();

    Reporter(Setting setting, Backend backend, Ledger ledger, Sink sinks, StreamListener listener) {
        this.setting = setting;
        this.backend = backend;
        this.ledger = ledger;
        this.sinks = sinks;
        this.listener = listener;
        meter = new WindowMeter(setting, backend);
    }

    void window(Closed closed) {
        Future<Set<String>> loaded = loading.submit(() -> load(closed.cuts()));
        inTurn(() -> {
            Set<String> warnings = Tasks.await(loaded);
            Claims claims = new Claims(
                    ledger.current().claims(),
                    setting.plan().waitFor() == null ? Claims.Scope.MARGIN : Claims.Scope.ALL);
            InferredTypes types = new InferredTypes(ledger.current().types());
            report(
                    closed.cuts(),
                    badRecords -> meter.measure(closed.window(), closed.cuts(), claims, types, badRecords, warnings),
                    () -> {
                        Map<Claims.Owner, IdSet> standing = new LinkedHashMap<>();
                        setting.claimants()
                                .forEach(owner -> standing.put(
                                        owner,
                                        claims.all(owner)
                                                .within(requireNonNull(
                                                        closed.held().get(owner.target())))));
                        return ledger.current()
                                .advanced(closed.progress(), standing)
                                .typed(types.all());
                    });
            closed.spent().forEach(segment -> segment.discard(backend.engine()));
        });
    }

    private Set<String> load(List<Cut> cuts) {
        Set<String> warnings = new LinkedHashSet<>();
        for (Cut cut : cuts) {
            Stream.of(cut.before(), cut.own(), cut.after())
                    .flatMap(List::stream)
                    .forEach(segment -> segment.load(cut.source(), setting, backend, warnings::add));
        }
        return warnings;
    }

    /** A result without a window, at the progress's {@code lastAside}: the strays, and any error. */
    void aside(List<Cut> cuts, Checkpoint.Progress progress, List<MeasureResult> errors) {
        inTurn(() -> report(
                cuts,
                badRecords -> new Result(
                        setting.job().name(),
                        Instant.ofEpochMilli(progress.lastAside()),
                        null,
                        cuts.stream().map(Cut::result).toList(),
                        errors,
                        List.of()),
                () -> ledger.current().advanced(progress, ledger.current().claims())));
    }

    /** Changes the checkpoint, without a result. */
    void save(UnaryOperator<Checkpoint> change) {
        inTurn(() -> ledger.save(change.apply(ledger.current())));
    }

    private interface Measuring {
        Result into(@Nullable BadRecordFiles badRecords);
    }

    private void report(List<Cut> cuts, Measuring measuring, Supplier<Checkpoint> afterwards) {
        try (Scratch scratch = setting.scratch().child()) {
            BadRecordFiles badRecords = new BadRecordFiles(scratch.newPath("bad"));
            boolean keep = setting.options().keepsBadRecords(setting.job());
            Result result = measuring.into(keep ? badRecords : null);
            if (keep) {
                cuts.forEach(cut -> cut.writeBadRecords(badRecords));
            }
            ledger.commit(afterwards.get(), setting.job().parcel(result, badRecords.files()), parcel -> {
                listener.result(result);
                sinks.send(parcel);
            });
        }
    }

    private void inTurn(Runnable step) {
        Future<?> previous = pending.peekLast();
        pending.add(reporting.submit(() -> {
            if (previous != null) {
                Tasks.await(previous);
            }
            step.run();
        }));
        settle(MOST_PENDING - 1);
    }

    /** Throws what a finished step has failed with. */
    void check() {
        settle(MOST_PENDING);
    }

    /** Waits for every step. */
    void finish() {
        settle(0);
    }

    private void settle(int left) {
        while (!pending.isEmpty() && (pending.size() > left || pending.element().isDone())) {
            Tasks.await(pending.element());
            pending.remove();
        }
    }

    /** Lets the steps that were begun end, since they use the checkpoint and the engine. */
    @Override
    public void close() {
        loading.shutdown();
        reporting.shutdown();
        try {
            loading.awaitTermination(1, TimeUnit.DAYS);
            reporting.awaitTermination(1, TimeUnit.DAYS);
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }
}
