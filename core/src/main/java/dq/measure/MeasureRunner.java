package dq.measure;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.UsageException;
import dq.engine.Engine;
import dq.engine.Table;
import dq.measure.cause.Explainer;
import dq.result.BadRecord;
import dq.result.BadRecordExcerpt;
import dq.result.BadRecordSink;
import dq.result.Cause;
import dq.result.MeasureResult;
import dq.result.Metrics;
import dq.result.Samples;
import dq.result.Status;
import dq.result.mask.Mask;
import dq.sql.Catalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job's measures over one batch of tables.
 *
 * @param now the time from which freshness measures age
 * @param whenEmpty the status of a measure without rows, unless its rule says otherwise
 * @param samples whether to fetch a few bad records of each measure that did not pass
 * @param kept how many bad records of each kind to fetch for every measure
 * @param explains whether to find the causes of a measure's bad records, given its name and its status
 * @param badRecords the sink for all bad records, or null if they are not wanted
 */
public record MeasureRunner(
        Engine engine,
        Instant now,
        Status whenEmpty,
        Carryover carryover,
        Rereader rereader,
        EarlierRuns earlierRuns,
        boolean samples,
        int kept,
        BiPredicate<String, Status> explains,
        @Nullable BadRecordSink badRecords,
        Mask mask,
        Consumer<String> warnings) {
    /** How many of the groups that did not pass share a measure's samples. */
    private static final int SAMPLED_GROUPS = 10;

    private record Planned(
            MeasureConfig check,
            MeasureContext context,
            Table table,
            BoundMeasure bound,
            Supplier<Map<Group, Metrics>> whole,
            Supplier<Map<Group, Metrics>> groups) {}

    /**
     * The results of a batch's measures.
     *
     * @param mistakes the error messages of rules that do not fit the tables, for example because a column is missing
     */
    public record Outcome(List<MeasureResult> measures, Set<String> mistakes) {}

    /** Runs the measures. A measure that throws or does not fit the tables gets an error status, and the rest go on. */
    public Outcome run(List<MeasureConfig> checks, Catalog tables) {
        Outcome outcome = new Outcome(new ArrayList<>(), new LinkedHashSet<>());
        try (MeasureContext context =
                new MeasureContext(engine, tables, now, carryover, rereader, earlierRuns, warnings)) {
            List<Supplier<Planned>> plans = checks.stream()
                    .map(check -> planOrFailure(
                            check, new MeasureContext(context, check.withDeletes(), check.measure.mask(mask))))
                    .toList();
            for (int i = 0; i < checks.size(); i++) {
                MeasureConfig check = checks.get(i);
                Planned planned = null;
                try {
                    planned = plans.get(i).get();
                    outcome.measures().add(evaluate(planned));
                } catch (RunException | UsageException e) {
                    if (badRecords != null) {
                        badRecords.discard(check.name());
                    }
                    // Another measure in a shared scan may have caused the error, so retry this measure alone.
                    Outcome alone = e instanceof RunException && planned != null && checks.size() > 1
                            ? run(List.of(check), tables)
                            : error(check, e);
                    outcome.measures().addAll(alone.measures());
                    outcome.mistakes().addAll(alone.mistakes());
                }
                context.dropWorkingTables();
            }
        }
        return outcome;
    }

    private static Outcome error(MeasureConfig check, RuntimeException cause) {
        String message = String.valueOf(cause.getMessage());
        return new Outcome(
                List.of(MeasureResult.error(check.name(), check.type, message).labelled(check.source, check.labels)),
                cause instanceof UsageException ? Set.of(message) : Set.of());
    }

    /**
     * Plans a measure immediately, since all measures must be planned before any is computed. If planning fails, the
     * returned supplier throws the failure when the measure's turn comes.
     */
    private static Supplier<Planned> planOrFailure(MeasureConfig check, MeasureContext context) {
        try {
            Table whole = context.table(check.source);
            check.requireKey();
            Table table = check.measure.subject(
                    check.where
                            .map(where -> context.translator.filter(whole, where, context::table))
                            .orElse(whole),
                    context);
            Grouping by = Grouping.of(check.by.stream().map(table::column).toList(), context.dialect);
            BoundMeasure bound = check.measure.bind(table, by, context);
            Planned planned = new Planned(
                    check, context, table, bound, bound.plan(Grouping.NONE), by.isWhole() ? Map::of : bound.plan(by));
            return () -> planned;
        } catch (RunException | UsageException e) {
            return () -> {
                throw e;
            };
        }
    }

    private MeasureResult evaluate(Planned planned) {
        MeasureConfig check = planned.check();
        BoundMeasure bound = planned.bound();
        Metrics whole = requireNonNull(planned.whole().get().get(Group.WHOLE));
        Map<Group, Metrics> groups = planned.groups().get();
        Mask own = planned.context().mask;
        ThresholdEvaluator evaluator = new ThresholdEvaluator(check, bound, whole, groups, whenEmpty, own);
        check.thresholds.requireTrendsIn(evaluator.shown);
        if (evaluator.verdict.status() == Status.PASS && !ThresholdEvaluator.isEmpty(whole)) {
            check.thresholds
                    .undefinedIn(whole)
                    .forEach(metric -> warnings.accept(
                            check.name() + ": " + metric + " has no value, so its threshold was not checked"));
        }
        if (badRecords != null && bound.yieldsRecords()) {
            try (BadRecordSink.Writer writer = badRecords.open(check.name())) {
                if (bound.badRecordCount(whole) > 0) {
                    fetch(planned, BoundMeasure.Selector.ALL, writer);
                }
            }
        }
        int wanted = Math.max(kept, samples && evaluator.verdict.status() != Status.PASS ? Samples.SHOWN : 0);
        Samples shown = wanted > 0
                ? sample(
                        planned,
                        whole,
                        wanted,
                        evaluator.raisedGroups.stream()
                                .filter(group -> bound.badRecordCount(requireNonNull(groups.get(group))) > 0)
                                .limit(Math.min(wanted, SAMPLED_GROUPS))
                                .toList())
                : Samples.NONE;
        List<String> preview = wanted > 0 || samples ? bound.preview(check.thresholds) : List.of();
        return new MeasureResult(
                check.name(),
                check.type,
                evaluator.verdict,
                evaluator.shown,
                evaluator.groups,
                evaluator.summary(),
                preview.isEmpty() ? shown : new Samples(preview, 0),
                explains.test(check.name(), evaluator.verdict.status()) ? causes(planned, whole) : List.of(),
                bound.snapshot(),
                check.source,
                check.labels);
    }

    /** Finds the causes. If that fails, the measure's own answer still stands. */
    private List<Cause> causes(Planned planned, Metrics whole) {
        try {
            return planned.bound().badRecordCount(whole) == 0
                            || !planned.bound().yieldsRecords()
                    ? List.of()
                    : Explainer.causes(planned.context(), planned.bound(), planned.table(), whole).stream()
                            .map(planned.context().mask::apply)
                            .toList();
        } catch (RunException | UsageException e) {
            warnings.accept(planned.check().name() + ": its causes could not be found: " + e.getMessage());
            return List.of();
        }
    }

    /** Fetches a few bad records. If groups are given, they take turns, so that even the first few show several. */
    private Samples sample(Planned planned, Metrics whole, int wanted, List<Group> groups) {
        BoundMeasure bound = planned.bound();
        if (bound.badRecordCount(whole) == 0) {
            return Samples.NONE;
        }
        List<BoundMeasure.Selector> picks = groups.isEmpty()
                ? List.of(new BoundMeasure.Selector(null, wanted))
                : groups.stream()
                        .map(group -> new BoundMeasure.Selector(group, wanted))
                        .toList();
        SortedMap<Integer, BadRecordExcerpt> inTurns = new TreeMap<>();
        for (int i = 0; i < picks.size(); i++) {
            AtomicInteger turn = new AtomicInteger(i);
            fetch(
                    planned,
                    picks.get(i),
                    record -> inTurns.put(turn.getAndAdd(picks.size()), BadRecordExcerpt.of(record)));
        }
        return Samples.of(List.copyOf(inTurns.values()), bound.badRecordCount(whole))
                .atMost(wanted);
    }

    /** Fetches bad records, whole and masked. */
    private void fetch(Planned planned, BoundMeasure.Selector pick, Consumer<BadRecord> records) {
        rereader.complete(
                stubs -> planned.bound().badRecords(pick, stubs),
                planned.context().mask.before(records));
    }
}
