package dq.measure;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.UsageException;
import dq.engine.Engine;
import dq.engine.Table;
import dq.result.BadRecords;
import dq.result.Excerpt;
import dq.result.MeasureResult;
import dq.result.Metrics;
import dq.result.Samples;
import dq.result.Status;
import dq.sql.Catalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job's measures over one batch of tables.
 *
 * @param now what freshness counts from
 * @param whenEmpty the status of a measure without rows, unless its rule says otherwise
 * @param samples whether to fetch a few bad records of each measure that did not pass
 * @param kept how many bad records of each kind to fetch of every measure
 * @param badRecords where all bad records go, if anywhere
 */
public record Evaluation(
        Engine engine,
        Instant now,
        Status whenEmpty,
        Claims claims,
        boolean samples,
        int kept,
        @Nullable BadRecords badRecords,
        Consumer<String> warnings) {
    private record Planned(
            Check check, Reading reading, Supplier<Map<Group, Metrics>> whole, Supplier<Map<Group, Metrics>> groups) {}

    /**
     * What the measures found.
     *
     * @param mistakes the messages of the rules that do not fit the tables, as when a column is missing
     */
    public record Outcome(List<MeasureResult> measures, Set<String> mistakes) {}

    /** Measures the tables. A measure that hits an error, or does not fit them, gets that status and stops no other. */
    public Outcome run(List<Check> checks, Catalog tables) {
        Outcome outcome = new Outcome(new ArrayList<>(), new LinkedHashSet<>());
        try (Batch batch = new Batch(engine, tables, now, claims, warnings)) {
            List<Supplier<Planned>> plans =
                    checks.stream().map(check -> planOrFailure(check, batch)).toList();
            for (int i = 0; i < checks.size(); i++) {
                Check check = checks.get(i);
                Planned planned = null;
                try {
                    planned = plans.get(i).get();
                    outcome.measures().add(evaluate(planned));
                } catch (RunException | UsageException e) {
                    if (badRecords != null) {
                        badRecords.discard(check.name());
                    }
                    // The fault may be another measure's, in a shared scan; alone, it shares none.
                    Outcome alone = e instanceof RunException && planned != null && checks.size() > 1
                            ? run(List.of(check), tables)
                            : error(check, e);
                    outcome.measures().addAll(alone.measures());
                    outcome.mistakes().addAll(alone.mistakes());
                }
                batch.dropWorkingTables();
            }
        }
        return outcome;
    }

    private static Outcome error(Check check, RuntimeException cause) {
        String message = String.valueOf(cause.getMessage());
        return new Outcome(
                List.of(MeasureResult.error(check.name(), check.type, message)),
                cause instanceof UsageException ? Set.of(message) : Set.of());
    }

    /** Plans a measure now, since all must plan before any computes, and keeps a failure for when its turn comes. */
    private static Supplier<Planned> planOrFailure(Check check, Batch batch) {
        try {
            Table whole = batch.table(check.source);
            Table table = check.measure.subject(
                    check.where
                            .map(where -> batch.translator.filter(whole, where, batch::table))
                            .orElse(whole),
                    batch);
            Grouping by = Grouping.of(check.by.stream().map(table::column).toList(), batch.dialect);
            Reading reading = check.measure.bind(table, by, batch);
            Planned planned =
                    new Planned(check, reading, reading.plan(Grouping.NONE), by.isWhole() ? Map::of : reading.plan(by));
            return () -> planned;
        } catch (RunException | UsageException e) {
            return () -> {
                throw e;
            };
        }
    }

    private MeasureResult evaluate(Planned planned) {
        Check check = planned.check();
        Reading reading = planned.reading();
        Metrics whole = requireNonNull(planned.whole().get().get(Group.WHOLE));
        Map<Group, Metrics> groups = planned.groups().get();
        Judgement judgement = new Judgement(check, reading, whole, groups, whenEmpty);
        check.thresholds.requireTrendsIn(whole);
        if (judgement.verdict.status() == Status.PASS && !Judgement.isEmpty(whole)) {
            check.thresholds
                    .undefinedIn(whole)
                    .forEach(metric -> warnings.accept(
                            check.name() + ": " + metric + " has no value, so its threshold was not checked"));
        }
        if (badRecords != null && reading.yieldsRecords()) {
            try (BadRecords.Writer writer = badRecords.open(check.name())) {
                if (reading.badRecordCount(whole) > 0) {
                    reading.badRecords(Reading.Pick.ALL, writer);
                }
            }
        }
        int wanted = Math.max(kept, samples && judgement.verdict.status() != Status.PASS ? Samples.SHOWN : 0);
        Samples shown =
                wanted > 0 ? sample(reading, whole, new Reading.Pick(judgement.culprit, wanted), groups) : Samples.NONE;
        List<String> preview = wanted > 0 || samples ? reading.preview(check.thresholds) : List.of();
        return new MeasureResult(
                check.name(),
                check.type,
                judgement.verdict,
                whole,
                judgement.groups,
                judgement.summary(),
                preview.isEmpty() ? shown : new Samples(preview, 0));
    }

    private static Samples sample(Reading reading, Metrics whole, Reading.Pick pick, Map<Group, Metrics> groups) {
        Group group = pick.group();
        if (reading.badRecordCount(group == null ? whole : requireNonNull(groups.get(group))) == 0) {
            return Samples.NONE;
        }
        List<Excerpt> excerpts = new ArrayList<>();
        reading.badRecords(pick, record -> excerpts.add(Excerpt.of(record)));
        return Samples.of(excerpts, reading.badRecordCount(whole));
    }
}
