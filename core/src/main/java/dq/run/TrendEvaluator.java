package dq.run;

import dq.RunException;
import dq.Words;
import dq.config.Thresholds;
import dq.config.Trend;
import dq.connector.SourceConfig;
import dq.job.Job;
import dq.result.MeasureResult;
import dq.result.MetricJson;
import dq.result.MetricSeries;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.result.Verdict;
import dq.stats.Timeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Checks a result against its trend thresholds, which are those that compare it with the job's earlier results. */
public final class TrendEvaluator {

    private static final int GROUP_REASONS = 5;

    private final Timeline<Result> earlier;
    private final Set<String> warnings;

    private TrendEvaluator(Result result, Timeline<Result> earlier) {

        this.earlier = earlier;
        warnings = new LinkedHashSet<>(result.warnings());
    }

    /** Returns the result with the trend verdicts added, or with an error added if the history cannot be read. */
    public static Result judge(Job job, Result result) {
        if (job.monitoring().history() == null
                || job.thresholds().allMatch(thresholds -> thresholds.trends().isEmpty())) {
            return result;
        }
        Timeline<Result> earlier;
        try {
            earlier = new JobHistory(job, result).results(valuesNeeded(job, result));
        } catch (RunException e) {
            return result.with(MeasureResult.error("history", "history", String.valueOf(e.getMessage())));
        }
        TrendEvaluator trendEvaluator = new TrendEvaluator(result, earlier);
        List<SourceResult> sources = new ArrayList<>();
        for (SourceConfig source : job.sources()) {
            result.source(source.name())
                    .ifPresent(read -> sources.add(trendEvaluator.judge(read, source.thresholds())));
        }
        // A result may also hold the error of a source, which is no measure of the job's.
        List<MeasureResult> measures = result.measures().stream()
                .map(measure -> job.checks().stream()
                        .filter(check -> check.name().equals(measure.name()))
                        .findAny()
                        .map(check -> trendEvaluator.judge(measure, check.thresholds()))
                        .orElse(measure))
                .toList();
        return result.with(sources, measures, trendEvaluator.warnings);
    }

    private static Map<MetricSeries, Integer> valuesNeeded(Job job, Result result) {
        Map<MetricSeries, Integer> needed = new HashMap<>();
        for (MetricSeries series : MetricSeries.allIn(List.of(result))) {
            job.thresholdsOf(series).stream()
                    .flatMap(thresholds -> thresholds.trends().stream())
                    .filter(trend -> trend.metric().equalsIgnoreCase(series.metric()))
                    .forEach(trend -> needed.merge(series, trend.valuesNeeded(), Math::max));
        }
        return needed;
    }

    private SourceResult judge(SourceResult source, Thresholds thresholds) {
        Timeline<Metrics> past = earlier.map(
                other -> other.source(source.name()).map(read -> read.counts().metrics()));
        noteHoldingOff(source.name(), thresholds, past);
        Verdict verdict = source.verdict().and(thresholds.judge(source.counts().metrics(), past));
        return new SourceResult(source.name(), source.counts(), source.offsets(), verdict, source.samples());
    }

    private MeasureResult judge(MeasureResult measure, Thresholds thresholds) {
        if (thresholds.trends().isEmpty() || measure.verdict().status() == Status.ERROR) {
            return measure;
        }
        Timeline<MeasureResult> past = earlier.map(other ->
                other.measure(measure.name()).filter(same -> same.verdict().status() != Status.ERROR));
        Timeline<Metrics> wholes = past.map(other -> Optional.of(other.metrics()));
        noteHoldingOff(measure.name(), thresholds, wholes);
        Verdict verdict = measure.verdict().and(thresholds.judge(measure.metrics(), wholes));

        Timeline<Map<String, Metrics>> byGroup = past.map(other -> Optional.of(other.groups().stream()
                .collect(Collectors.toMap(TrendEvaluator::key, MeasureResult.Group::metrics, (first, same) -> first))));
        Function<MeasureResult.Group, Timeline<Metrics>> pastOf = group -> {
            String key = key(group);
            return byGroup.map(all -> Optional.ofNullable(all.get(key)));
        };
        List<Verdict> raised = new ArrayList<>();
        List<MeasureResult.Group> groups = new ArrayList<>();
        for (MeasureResult.Group group : measure.groups()) {
            Verdict own = thresholds.judge(group.metrics(), pastOf.apply(group));
            groups.add(new MeasureResult.Group(group.by(), group.verdict().and(own), group.metrics()));
            raised.add(about(group, own));
        }
        // A group that has lost all its rows is absent from this result, so check it with a total of 0.
        Set<String> present = groups.stream().map(TrendEvaluator::key).collect(Collectors.toSet());
        past.values().stream()
                .limit(1)
                .flatMap(previous -> previous.groups().stream())
                .filter(group -> !present.contains(key(group)))
                .forEach(group ->
                        raised.add(about(group, thresholds.judge(new Metrics().put("total", 0), pastOf.apply(group)))));
        return measure.judged(
                verdict.and(worstOf(raised)),
                groups,
                thresholds
                        .metricBehind(verdict)
                        .filter(metric -> measure.verdict().status() == Status.PASS)
                        .filter(metric ->
                                metric.equals("total") || measure.metrics().count("bad") == 0)
                        .map(metric -> measure.summary().under(measure.metrics(), metric))
                        .orElse(measure.summary()));
    }

    private static String key(MeasureResult.Group group) {
        return MetricJson.text(group.by());
    }

    private static Verdict about(MeasureResult.Group group, Verdict verdict) {
        return new Verdict(
                verdict.status(), List.of("for " + group.label() + ", " + String.join("; ", verdict.reasons())));
    }

    private static Verdict worstOf(List<Verdict> verdicts) {
        List<Verdict> raised = verdicts.stream()
                .filter(verdict -> verdict.status() != Status.PASS)
                .sorted(Comparator.comparing(Verdict::status).reversed())
                .toList();
        Verdict worst = raised.stream().limit(GROUP_REASONS).reduce(Verdict.PASS, Verdict::and);
        return raised.size() <= GROUP_REASONS
                ? worst
                : worst.and(new Verdict(
                        Status.PASS, List.of("and for " + Words.count(raised.size() - GROUP_REASONS, "more group"))));
    }

    private void noteHoldingOff(String name, Thresholds thresholds, Timeline<Metrics> past) {
        for (Trend trend : thresholds.trends()) {
            if (trend instanceof Trend.Anomaly
                    && past.map(other -> other.number(trend.metric())).size() < Trend.Anomaly.MIN_VALUES) {
                warnings.add(name + ": \"" + trend.metric() + " is anomalous\" holds off until the history has "
                        + Trend.Anomaly.MIN_VALUES + " earlier values");
            }
        }
    }
}
