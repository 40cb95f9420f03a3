package dq.run;

import static java.util.Objects.requireNonNull;

import dq.FailureCollector;
import dq.RunException;
import dq.ScratchFolder;
import dq.Tasks;
import dq.UsageException;
import dq.connector.SourceConfig;
import dq.engine.Engine;
import dq.engine.Projection;
import dq.engine.Table;
import dq.io.Address;
import dq.job.Job;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.load.json.RecordsInFiles;
import dq.measure.Carryover;
import dq.measure.MeasureRunner;
import dq.result.BadRecordSink;
import dq.result.MeasureResult;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.sink.BadRecordFiles;
import dq.sql.Catalog;
import dq.sql.InferredTypes;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a job once. It reads every source up to its current end, and produces one result. */
public final class BatchRun {
    /** How many sources are read at once, so that a job over many tables does not use up a database's connections. */
    private static final int MAX_READERS = 8;

    private final Job job;
    private final RunOptions options;
    private final ScratchFolder scratch;
    private final Backend backend;
    private final Instant now;
    private final @Nullable RemoteBadRecords remoteBadRecords;
    private final @Nullable BadRecordFiles files;
    private final @Nullable BadRecordSink badRecords;
    private final SourceRereader rereader;
    private final Set<String> warnings = Collections.synchronizedSet(new LinkedHashSet<>());

    private final RecordsInFiles inFiles = new RecordsInFiles();
    private final DeferredRecords deferred = new DeferredRecords(inFiles, warnings::add);

    /** Collects the failures of unreadable sources and of rules that do not fit their source. */
    private final FailureCollector failures = new FailureCollector();

    private final Map<String, RuntimeException> unread = new LinkedHashMap<>();

    private BatchRun(
            Job job, RunOptions options, ScratchFolder scratch, Backend backend, @Nullable RemoteBadRecords spread) {
        this.remoteBadRecords = spread;
        this.job = job;
        this.options = options;
        this.scratch = scratch;
        this.backend = backend;
        now = options.clock().instant().truncatedTo(ChronoUnit.MILLIS);
        files = spread == null && options.keepsBadRecords(job) ? new BadRecordFiles(scratch.newPath("bad")) : null;
        badRecords = spread == null ? files : spread;
        rereader = new SourceRereader(
                backend,
                scratch,
                now,
                (source, projection, outputs) ->
                        backend.load(source, projection, options.readContext(), now, outputs, warning -> {}),
                deferred);
    }

    /**
     * Runs the job, and leaves no temporary file behind. If a source or column is missing, the measures that need it
     * get an error status. The other measures still run and every output is written before the failure is thrown.
     *
     * @param report receives the result before the sinks do, so that the result is not lost if a sink is down
     * @throws UsageException if a source lacks a column that the job names
     * @throws RunException if a source cannot be read, the bad records cannot be written, or a sink refuses
     */
    public static Result run(Job job, RunOptions options, Consumer<Result> report) {
        return run(job, options, TableInspector.NONE, report);
    }

    /** Runs the job in the same way, and lets the inspector query the tables before the result is reported. */
    public static Result run(Job job, RunOptions options, TableInspector inspector, Consumer<Result> report) {
        return run(job, options, MeasurePlanner.AS_WRITTEN, inspector, report);
    }

    /** Runs the job in the same way, with the measures that the planner chooses. */
    public static Result run(
            Job job, RunOptions options, MeasurePlanner planner, TableInspector inspector, Consumer<Result> report) {
        options.checkBadRecords(job);
        try (ScratchFolder scratch = ScratchFolder.create();
                Backend backend = options.backend(job, scratch);
                // Workers would write the records without the mask.
                RemoteBadRecords spread = job.declaredMask().isEmpty()
                        ? backend.remoteBadRecords(job, options).orElse(null)
                        : null) {
            BatchRun run = new BatchRun(job.withPrimaryKeys(), options, scratch, backend, spread);
            try (run.inFiles) {
                Result result = TrendEvaluator.judge(job, job.masked(run.run(planner, inspector)));
                run.deliver(result, report);
                return result;
            }
        }
    }

    private void deliver(Result result, Consumer<Result> report) {
        ResultPublisher publisher = new ResultPublisher(job, options, result, failures);
        Address folder = options.badRecords();
        if (files != null && folder != null) {
            publisher.write(() -> files.publish(folder, job.badRecordNames()));
        }
        publisher.write(() -> report.accept(result));
        publisher.send(
                remoteBadRecords == null
                        ? job.sinks()
                        : job.sinks().stream().map(remoteBadRecords::completing).toList(),
                files == null ? new TreeMap<>() : files.files());
        publisher.finish();
    }

    private Result run(MeasurePlanner planner, TableInspector inspector) {
        warnings.addAll(job.warnings());
        Map<String, Projection> projections = job.projections();
        Engine engine = backend.engine();
        Map<String, Future<LoadedSource>> loads = loadAll(projections, inspector.readsRecords());
        // The catalog need not be closed, because its tables are dropped with the engine.
        Catalog tables = new Catalog(engine, backend.translator(now, new InferredTypes(Map.of()), warnings::add));
        List<SourceResult> sources = new ArrayList<>();
        Map<SourceConfig, Table> read = new LinkedHashMap<>();
        List<Runnable> checks = new ArrayList<>();
        for (SourceConfig source : job.sources()) {
            try {
                LoadedSource loaded = Tasks.await(requireNonNull(loads.get(source.name())));
                Table table = loaded.binder().get();
                read.put(source, table);
                tables.add(table, source.transforms(), requireNonNull(projections.get(source.name())));
                sources.add(loaded.result(source.thresholds(), job.mask()));
                rereader.read(loaded);
                checks.addAll(loaded.checks());
            } catch (RunException | UsageException e) {
                tables.addUnreadable(source.name(), e);
                markUnread(source, e);
            }
        }
        job.checkMask(read.values(), warnings::add);
        MeasureRunner.Outcome outcome = new MeasureRunner(
                        engine,
                        now,
                        Status.FAIL,
                        Carryover.none(),
                        rereader,
                        new JobHistory(job, job.emptyResult(now, null).with(sources, List.of(), List.of())),
                        options.samples(),
                        job.monitoring().records(),
                        (measure, status) -> job.explain(),
                        badRecords,
                        job.mask(),
                        warnings::add)
                .run(failures.isEmpty() ? planner.plan(job, engine, tables) : job.checks(), tables);
        outcome.mistakes().forEach(mistake -> failures.add(new UsageException(mistake)));
        if (outcome.measures().stream().anyMatch(measure -> measure.verdict().status() == Status.ERROR)) {
            read.forEach(this::checkReadable);
        }
        Result result = withSourceErrors(job.emptyResult(now, null).with(sources, outcome.measures(), warnings));
        if (failures.isEmpty()) {
            inspector.inspect(engine, tables, result);
        }
        checks.forEach(Runnable::run);
        return result;
    }

    private void checkReadable(SourceConfig source, Table table) {
        try {
            SourceLoader.requireReadable(source.address(), table, backend.engine());
        } catch (RunException e) {
            markUnread(source, e);
        }
    }

    private void markUnread(SourceConfig source, RuntimeException cause) {
        unread.put(source.name(), cause);
        String masked = job.masked(RunException.describe(cause));
        failures.add(
                masked.equals(RunException.describe(cause)) || cause instanceof UsageException
                        ? cause
                        : new RunException(masked));
    }

    /** Adds an error for each unread source whose failure no measure has reported. */
    private Result withSourceErrors(Result measured) {
        Result all = measured;
        for (Map.Entry<String, RuntimeException> source : unread.entrySet()) {
            String cause = RunException.describe(source.getValue());
            if (measured.measures().stream()
                    .noneMatch(measure -> measure.verdict().reasons().contains(cause))) {
                all = all.with(MeasureResult.error("source " + source.getKey(), "source", cause));
            }
        }
        return all;
    }

    /**
     * Reads the sources in parallel, and returns when every read has succeeded or failed, so that no reader outlives
     * the engine. Standard input and other pipes are read first, because an earlier command may still be writing the
     * files.
     */
    private Map<String, Future<LoadedSource>> loadAll(Map<String, Projection> projections, boolean needsRecords) {
        // A job that waits for its sources to settle expects them to be rewritten, so it must not rely on their files.
        boolean copies = projections.values().stream().anyMatch(projection -> projection.has(Projection.Extra.REREADS));
        Map<String, Future<LoadedSource>> loads = new HashMap<>();
        ExecutorService readers = Tasks.pool("read", (int) Math.max(
                MAX_READERS, job.sources().stream().filter(BatchRun::isPipe).count()));
        try {
            Map<Boolean, List<SourceConfig>> turns =
                    job.sources().stream().collect(Collectors.partitioningBy(BatchRun::isPipe));
            for (boolean pipes : List.of(true, false)) {
                List<SourceConfig> turn = requireNonNull(turns.get(pipes));
                Iterator<Future<LoadedSource>> ended = readers.invokeAll(turn.stream()
                                .<Callable<LoadedSource>>map(source -> () -> load(
                                        source, requireNonNull(projections.get(source.name())), needsRecords, copies))
                                .toList())
                        .iterator();
                turn.forEach(source -> loads.put(source.name(), ended.next()));
            }
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        } finally {
            readers.shutdownNow();
        }
        return loads;
    }

    private static boolean isPipe(SourceConfig source) {
        return source.address() instanceof Address.StandardStream
                || (source.address() instanceof Address.File file
                        && Files.exists(file.path())
                        && !Files.isRegularFile(file.path())
                        && !Files.isDirectory(file.path()));
    }

    private LoadedSource load(SourceConfig source, Projection projection, boolean needsRecords, boolean copies) {
        job.expectTypes(source, projection);
        if (backend.splitBytes() == null) {
            projection.add(Projection.Extra.HASHES);
            if (!copies) {
                projection.add(Projection.Extra.IN_PLACE);
            }
        }
        // A file's rows keep their ids, so its other columns are read only if there is something to explain.
        // That needs a version, to show that the file is still the same. One that was only just written has none.
        boolean widensLater = job.explain()
                && source.address().isPath()
                && !isPipe(source)
                && !source.transforms().prepares()
                && !source.version().isEmpty();
        if (!widensLater) {
            job.selectForCauses(source, projection);
        }
        if (widensLater || (projection.has(Projection.Extra.REREADS) && !isPipe(source))) {
            rereader.reading(source, projection);
        }
        if (badRecords != null) {
            projection.add(Projection.Extra.RECORDS);
        }
        // Workers that write the bad records themselves need them whole.
        if (remoteBadRecords == null) {
            deferred.defer(source, projection);
        }
        // An inspector and a source's own SQL may look at the table's records.
        RecordsInFiles left = copies || needsRecords || source.transforms().prepares() ? null : inFiles;
        if (badRecords == null) {
            return backend.load(
                    source,
                    projection,
                    options.readContext(),
                    now,
                    new SourceLoader.Outputs(scratch, record -> {}, left),
                    warnings::add);
        }
        try (BadRecordSink.Writer malformed = badRecords.open(Job.malformedName(source))) {
            return backend.load(
                    source,
                    projection,
                    options.readContext(),
                    now,
                    new SourceLoader.Outputs(scratch, job.mask().before(malformed), left),
                    warnings::add);
        }
    }
}
