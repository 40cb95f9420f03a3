package dq.pipeline.filter;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.ScratchFolder;
import dq.UsageException;
import dq.connector.SourceConfig;
import dq.engine.Engine;
import dq.engine.Projection;
import dq.engine.Table;
import dq.job.Job;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.measure.Carryover;
import dq.measure.EarlierRuns;
import dq.measure.MeasureRunner;
import dq.measure.Rereader;
import dq.result.BadRecord;
import dq.result.BadRecordSink;
import dq.result.MeasureResult;
import dq.result.Position;
import dq.result.Status;
import dq.run.Backend;
import dq.run.ReferenceTables;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.sql.Catalog;
import dq.sql.InferredTypes;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a job's measures on one batch of a source after another, and says which records are bad. Not thread-safe. */
final class BatchChecker {
    /** A batch of fewer rows is too weak a reason to fix the type of a column for all later ones. */
    private static final int ROWS_TO_KEEP_TYPES = 1000;

    private final Job job;
    private final SourceConfig source;
    private final Map<String, Projection> projections;
    private final ScanRequest request;
    private final Backend backend;
    private final ScratchFolder scratch;
    private final Consumer<String> warnings;
    private final ReferenceTables references;
    private final Map<SourceConfig, Table> referenceData = new LinkedHashMap<>();
    private final FilterTotals totals;
    private Instant referencesDue = Instant.MIN;
    private InferredTypes types = new InferredTypes(Map.of());

    BatchChecker(
            Job job,
            Map<String, Projection> projections,
            ScanRequest request,
            Backend backend,
            ScratchFolder scratch,
            FilterTotals totals) {
        this.job = job;
        this.projections = projections;
        this.request = request;
        this.backend = backend;
        this.scratch = scratch;
        this.totals = totals;
        source = job.source(request.name());
        warnings = request.warnings();
        references = new ReferenceTables(projections, request.context(), job.mask(), scratch, backend);
    }

    /**
     * Measures the records that the split writes.
     *
     * @return why each bad record is bad, by its number from 1. No cause quotes a value
     * @throws UsageException if a rule does not fit the records
     * @throws RunException if a measure cannot be computed, since its bad records would otherwise pass
     */
    Map<Long, String> check(Split records) {
        Causes causes = new Causes();
        Engine engine = backend.engine();
        try (ScratchFolder files = scratch.child()) {
            LoadedSource loaded =
                    backend.load(source, request, List.of(records), new SourceLoader.Outputs(files, causes.open("")));
            Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
            Table table = loaded.binder().get();
            InferredTypes inferred = new InferredTypes(types.all());
            engine.expectRows(Stream.concat(Stream.of(table), referenceData(now).values().stream())
                    .mapToLong(Table::rows)
                    .max()
                    .orElse(0));
            try (Catalog tables = new Catalog(engine, backend.translator(now, inferred, warnings))) {
                tables.add(table, source.transforms(), request.columns());
                referenceData.forEach((other, rows) ->
                        tables.add(rows, other.transforms(), requireNonNull(projections.get(other.name()))));
                List<MeasureResult> results = table.rows() == 0 ? List.of() : measure(tables, now, causes);
                totals.add(loaded.summary().counts(), results, table.rows() == 0 ? null : table.lackingColumns());
            }
            types = table.rows() >= ROWS_TO_KEEP_TYPES ? inferred : types;
            engine.drop(loaded.stored());
        }
        return causes.byNumber;
    }

    private List<MeasureResult> measure(Catalog tables, Instant now, Causes causes) {
        MeasureRunner.Outcome outcome = new MeasureRunner(
                        backend.engine(),
                        now,
                        Status.PASS,
                        Carryover.none(),
                        Rereader.NONE,
                        EarlierRuns.NONE,
                        false,
                        0,
                        (measure, status) -> false,
                        causes,
                        job.mask(),
                        warnings)
                .run(job.checks(), tables);
        if (!outcome.mistakes().isEmpty()) {
            throw new UsageException(job.masked(String.join("\n", outcome.mistakes())));
        }
        for (MeasureResult result : outcome.measures()) {
            if (result.verdict().status() == Status.ERROR) {
                throw new RunException(job.masked(result.name() + ": "
                        + String.join("; ", result.verdict().reasons())));
            }
        }
        return outcome.measures();
    }

    /** Returns the other sources. They are read again after a second, or after ten times as long as the read took. */
    private Map<SourceConfig, Table> referenceData(Instant now) {
        if (now.isAfter(referencesDue)) {
            job.sources().stream()
                    .filter(other -> !other.equals(source))
                    .forEach(other -> referenceData.put(
                            other, references.read(other, now, null, warnings).table()));
            referencesDue = Instant.now()
                    .plusMillis(Math.max(
                            1000, 10 * Duration.between(now, Instant.now()).toMillis()));
        }
        return referenceData;
    }

    /** Collects the causes of a batch's bad records. A record that breaks several rules gets them all. */
    private static final class Causes implements BadRecordSink {
        private final Map<Long, String> byNumber = new ConcurrentHashMap<>();

        @Override
        public Writer open(String measure) {
            return new Writer() {
                @Override
                public void accept(BadRecord bad) {
                    String cause = measure.isEmpty()
                            ? BadRecord.MALFORMED
                            : measure + ": " + bad.reason()
                                    + (bad.columns().isEmpty() ? "" : " (" + String.join(", ", bad.columns()) + ")");
                    Position position = bad.subject().position();
                    byNumber.merge(
                            position instanceof Position.InTopic topic
                                    ? topic.offset()
                                    : ((Position.InFile) position).row(),
                            cause.intern(),
                            (first, next) -> first.contains(next) ? first : (first + "; " + next).intern());
                }

                @Override
                public void close() {}
            };
        }

        /** Does nothing. A measure that fails stops the filter, and one that is retried finds the same records again. */
        @Override
        public void discard(String measure) {}
    }
}
