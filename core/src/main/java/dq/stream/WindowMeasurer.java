package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.Cores;
import dq.UsageException;
import dq.connector.SourceConfig;
import dq.engine.Engine;
import dq.engine.Table;
import dq.load.LoadedSource;
import dq.load.WindowTable;
import dq.measure.Carryover;
import dq.measure.MeasureRunner;
import dq.measure.Rereader;
import dq.result.MeasureResult;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.result.Window;
import dq.run.Backend;
import dq.run.JobHistory;
import dq.run.ReferenceTables;
import dq.run.TrendEvaluator;
import dq.sink.BadRecordFiles;
import dq.sql.Catalog;
import dq.sql.InferredTypes;
import dq.stream.buffer.Segment;
import dq.stream.buffer.WindowInput;
import dq.stream.window.WindowReadiness;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures a closed window with the same code that measures a file. Not thread-safe. */
final class WindowMeasurer {
    private final StreamContext context;
    private final Backend backend;
    private final Engine engine;
    private final ReferenceTables referenceTables;

    /** Each measure's status in the last window. Causes are looked for only when it changes. */
    private final Map<String, Status> statuses = new HashMap<>();

    private boolean measuredBefore;

    WindowMeasurer(StreamContext context, Backend backend, boolean measuredBefore) {
        this.measuredBefore = measuredBefore;
        this.context = context;
        this.backend = backend;
        engine = backend.engine();
        referenceTables = new ReferenceTables(
                context.projections(),
                context.options().readContext(),
                context.job().mask(),
                context.scratch(),
                backend);
    }

    /** Measures one window. The segments of its inputs must already be loaded. */
    Result measure(
            WindowReadiness.Due due,
            List<WindowInput> windowInputs,
            Carryover carryover,
            InferredTypes types,
            @Nullable BadRecordFiles badRecords,
            Set<String> warnings) {
        Window window = due.window();
        warnings.addAll(context.job().warnings());
        Map<String, Table> tables = new HashMap<>();
        List<SourceResult> sources = new ArrayList<>();
        Instant now = context.options().clock().instant().truncatedTo(ChronoUnit.MILLIS);
        for (SourceConfig source : context.job().sources()) {
            Optional<WindowInput> windowInput = windowInputs.stream()
                    .filter(candidate -> candidate.source().equals(source))
                    .findAny();
            if (windowInput.isPresent()) {
                tables.put(source.name(), table(windowInput.get(), due, warnings));
                sources.add(windowInput.get().result());
            } else {
                ReferenceTables.Current reference = referenceTables.read(source, now, badRecords, warnings::add);
                tables.put(source.name(), reference.table());
                sources.add(reference.result());
            }
        }
        engine.expectRows(LongStream.concat(
                        tables.values().stream().mapToLong(Table::rows),
                        windowInputs.stream()
                                .mapToLong(windowInput -> Stream.concat(
                                                windowInput.before().stream(), windowInput.after().stream())
                                        .mapToLong(segment ->
                                                segment.paneTable().summary().read())
                                        .sum()))
                .max()
                .orElse(0));

        MeasureRunner runner = new MeasureRunner(
                engine,
                now,
                Status.WARN,
                carryover,
                Rereader.NONE,
                new JobHistory(
                        context.job(), context.job().emptyResult(now, window).with(sources, List.of(), List.of())),
                context.options().samples(),
                context.job().monitoring().records(),
                (measure, status) ->
                        statuses.put(measure, status) != status && context.job().explain(),
                badRecords,
                context.job().mask(),
                warnings::add);
        if (!measuredBefore) {
            context.job().checkMask(tables.values(), warnings::add);
        }
        try (Catalog catalog = new Catalog(engine, backend.translator(now, types, warnings::add))) {
            context.job()
                    .sources()
                    .forEach(source -> catalog.add(
                            requireNonNull(tables.get(source.name())), source.transforms(), context.selection(source)));
            List<MeasureResult> measures = Cores.occupy(() -> evaluate(runner, catalog));
            measuredBefore = true;
            return TrendEvaluator.judge(
                    context.job(),
                    context.job().masked(context.job().emptyResult(now, window).with(sources, measures, warnings)));
        }
    }

    private Table table(WindowInput windowInput, WindowReadiness.Due due, Set<String> warnings) {
        SourceConfig source = windowInput.source();
        Map<Table.Pane, LoadedSource> after = new LinkedHashMap<>();
        windowInput
                .after()
                .forEach(segment ->
                        after.put(new Table.Pane(segment.paneTable().stored(), segment.span), segment.paneTable()));
        return new WindowTable.View(
                        context.request(source, backend, warnings::add),
                        engine,
                        due.window(),
                        paneTables(windowInput.before()),
                        paneTables(windowInput.own()),
                        after,
                        paneTables(windowInput.late()),
                        context.counterparts(source, due))
                .table();
    }

    private static List<LoadedSource> paneTables(List<Segment> segments) {
        return segments.stream().map(Segment::paneTable).toList();
    }

    /**
     * Runs the measures. A rule that does not fit the first window is treated as a mistake, and stops the job before it
     * consumes a backlog. A rule that has worked before gets an error status for this window only.
     */
    private List<MeasureResult> evaluate(MeasureRunner runner, Catalog tables) {
        MeasureRunner.Outcome outcome = runner.run(context.job().checks(), tables);
        if (!measuredBefore && !outcome.mistakes().isEmpty()) {
            throw new UsageException(String.join("\n", outcome.mistakes()));
        }
        return outcome.measures();
    }
}
