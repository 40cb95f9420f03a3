package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.UsageException;
import dq.engine.Engine;
import dq.engine.Table;
import dq.measure.Claims;
import dq.measure.Evaluation;
import dq.result.MeasureResult;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.result.Window;
import dq.run.Backend;
import dq.run.Trends;
import dq.sink.BadRecordFiles;
import dq.source.LoadedSource;
import dq.source.Source;
import dq.source.WindowTable;
import dq.sql.Catalog;
import dq.sql.InferredTypes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures a closed window, by the code that measures a file. For one thread. */
final class WindowMeter {
    private final Setting setting;
    private final Backend backend;
    private final Engine engine;
    private final References references;
    private boolean measuredBefore;

    WindowMeter(Setting setting, Backend backend) {
        this.setting = setting;
        this.backend = backend;
        engine = backend.engine();
        references = new References(setting, backend);
    }

    /** The cuts' segments must be loaded. */
    Result measure(
            Window window,
            List<Cut> cuts,
            Claims claims,
            InferredTypes types,
            @Nullable BadRecordFiles badRecords,
            Set<String> warnings) {
        warnings.addAll(setting.job().warnings());
        Map<String, Table> tables = new HashMap<>();
        List<SourceResult> sources = new ArrayList<>();
        Instant now = setting.options().clock().instant().truncatedTo(ChronoUnit.MILLIS);
        for (Source source : setting.job().sources()) {
            Optional<Cut> cut = cuts.stream()
                    .filter(candidate -> candidate.source().equals(source))
                    .findAny();
            if (cut.isPresent()) {
                tables.put(source.name(), table(cut.get(), window, warnings));
                sources.add(cut.get().result());
            } else {
                References.Current reference = references.read(source, now, badRecords, warnings::add);
                tables.put(source.name(), reference.table());
                sources.add(reference.result());
            }
        }
        engine.expectRows(LongStream.concat(
                        tables.values().stream().mapToLong(Table::rows),
                        cuts.stream()
                                .mapToLong(cut -> Stream.concat(cut.before().stream(), cut.after().stream())
                                        .mapToLong(segment ->
                                                segment.piece().summary().read())
                                        .sum()))
                .max()
                .orElse(0));

        Evaluation evaluation = new Evaluation(
                engine,
                now,
                Status.WARN,
                claims,
                setting.options().samples(),
                setting.job().watch().records(),
                badRecords,
                warnings::add);
        try (Catalog catalog = new Catalog(backend.translator(now, types, warnings::add))) {
            setting.job()
                    .sources()
                    .forEach(source -> catalog.add(
                            requireNonNull(tables.get(source.name())), source.shaping(), setting.selection(source)));
            List<MeasureResult> measures = evaluate(evaluation, catalog);
            measuredBefore = true;
            return Trends.judge(
                    setting.job(),
                    new Result(setting.job().name(), now, window, sources, measures, List.copyOf(warnings)));
        }
    }

    private Table table(Cut cut, Window window, Set<String> warnings) {
        Source source = cut.source();
        return new WindowTable.View(
                        setting.request(source, backend, warnings::add),
                        engine,
                        window,
                        pieces(cut.before()),
                        pieces(cut.own()),
                        pieces(cut.after()),
                        setting.counterparts(source, window))
                .table();
    }

    private static List<LoadedSource> pieces(List<Segment> segments) {
        return segments.stream().map(Segment::piece).toList();
    }

    /**
     * A rule that does not fit the first window is taken for a mistake, and stops the job before it uses up a backlog.
     * One that has worked is in error for this window alone.
     */
    private List<MeasureResult> evaluate(Evaluation evaluation, Catalog tables) {
        Evaluation.Outcome outcome = evaluation.run(setting.job().checks(), tables);
        if (!measuredBefore && !outcome.mistakes().isEmpty()) {
            throw new UsageException(String.join("\n", outcome.mistakes()));
        }
        return outcome.measures();
    }
}
