package dq.pipeline.filter;

import static java.util.Objects.requireNonNull;

import dq.ScratchFolder;
import dq.connector.kafka.KafkaSource;
import dq.engine.Projection;
import dq.engine.duckdb.DuckDb;
import dq.io.Address;
import dq.job.MonitoringConfig;
import dq.pipeline.HeldRecords;
import dq.pipeline.PipelineContext;
import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordOutput;
import dq.pipeline.SourcePosition;
import dq.pipeline.transform.TransformRoute;
import dq.run.Backend;
import dq.spi.ReadContext;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a batch, has it checked, writes each record to its output, and commits. Not thread-safe. */
final class FilterLoop {
    /** How long a batch gathers records that keep coming, and how long a transaction writes them. */
    private static final long BATCH_NANOS = Duration.ofMillis(300).toNanos();

    /** A filter may run for ever, so each warning is given once, and only this many are. */
    private static final int MAX_WARNINGS = 100;

    private final Filter filter;
    private final TransformRoute route;
    private final Backend backend;
    private final ScratchFolder scratch;
    private final PipelineContext context;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final FilterTotals totals;
    private final ScanRequest request;
    private final BatchChecker checker;
    private final boolean whole;
    private boolean started;
    private long number;
    private long lastCommit;

    FilterLoop(
            Filter filter,
            TransformRoute route,
            ReadContext reading,
            Backend backend,
            ScratchFolder scratch,
            PipelineContext context) {
        this.filter = filter;
        this.route = route;
        this.backend = backend;
        this.scratch = scratch;
        this.context = context;
        whole = filter.readsWhole();
        Map<String, Projection> projections =
                filter.job().with(MonitoringConfig.NONE).projections();
        Projection columns = requireNonNull(projections.get(filter.source().name()));
        filter.job().expectTypes(filter.source(), columns);
        if (!whole) {
            columns.add(Projection.Extra.PARTIAL);
        }
        request = filter.source().request(columns, reading, Instant.now(), null, this::warn);
        totals = new FilterTotals(filter.job(), filter.source(), this::warn);
        checker = new BatchChecker(filter.job(), projections, request, backend, scratch, totals);
    }

    private void warn(String message) {
        if (warned.size() < MAX_WARNINGS && warned.add(message)) {
            context.warnings().accept(filter.job().masked(message));
        }
    }

    FilterTotals run() {
        filter.job().warnings().forEach(this::warn);
        try (RowInput input = open()) {
            while (!context.stop().requested() && !input.ended()) {
                RowInput.Arrival first = input.poll();
                if (!first.isEmpty()) {
                    process(first, input);
                } else if (input instanceof TopicRows) {
                    route.commit(first.batch().sourcePosition());
                }
            }
            if (input.ended()) {
                start(input);
                input.footer().ifPresent(this::writeToBoth);
                route.commit(null);
                totals.requireColumns();
            }
        }
        return totals;
    }

    private RowInput open() {
        if (filter.source().data() instanceof KafkaSource topic) {
            route.open();
            return new TopicRows(
                    route.input(),
                    topic,
                    request.columns(),
                    !filter.outputs().allMatch(Address.Topic.class::isInstance));
        }
        return new FileRows(request, filter.encoding(), (DuckDb) backend.engine(), scratch);
    }

    private void process(RowInput.Arrival first, RowInput input) {
        try (HeldRecords held = new HeldRecords(scratch)) {
            Map<Long, String> causes = checker.check((same, rows) -> gather(first, input, held, rows));
            if (whole && !input.ended()) {
                warn("stopped before the end of the input, so none of it was written");
                return;
            }
            start(input);
            number = 0;
            lastCommit = System.nanoTime();
            AtomicReference<@Nullable SourcePosition> reached = new AtomicReference<>();
            held.forEach(batch -> {
                batch.messages().forEach(record -> write(record, causes.get(++number)));
                reached.set(batch.sourcePosition());
                if (System.nanoTime() - lastCommit > BATCH_NANOS) {
                    route.commit(reached.get());
                    lastCommit = System.nanoTime();
                }
            });
            route.commit(reached.get());
        }
    }

    private void gather(RowInput.Arrival first, RowInput input, HeldRecords held, RowWriter rows) {
        long began = System.nanoTime();
        input.begin(rows);
        for (RowInput.Arrival next = first; ; next = input.poll()) {
            held.add(next.batch());
            next.rows().accept(rows);
            boolean enough = next.isEmpty() || held.isFull() || System.nanoTime() - began > BATCH_NANOS;
            if ((enough && !whole) || context.stop().requested() || input.ended()) {
                return;
            }
        }
    }

    /** Opens a file's outputs only now, so that a mistake in the rules leaves what they held. */
    private void start(RowInput input) {
        if (!started && input instanceof FileRows) {
            route.openOutputs();
            input.header().ifPresent(this::writeToBoth);
            started = true;
        }
    }

    private void writeToBoth(PipelineRecord lines) {
        Stream.of(route.output(), route.deadLetters()).filter(Objects::nonNull).forEach(output -> output.write(lines));
    }

    private void write(PipelineRecord record, @Nullable String cause) {
        totals.count(cause != null);
        RecordOutput deadLetters = route.deadLetters();
        if (record.value == null && !(filter.transform().to() instanceof Address.Topic)) {
            warn("a tombstone has no line, so it is not written to "
                    + filter.transform().to());
        } else if (cause == null) {
            route.output().write(record);
        } else if (deadLetters != null) {
            deadLetters.write(record.withCause(cause));
        } else {
            warn("bad records " + filter.transform().fateOfUnreadable());
        }
    }
}
