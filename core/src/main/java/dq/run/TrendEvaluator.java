package dq.run;

import dq.RunException;
import dq.Words;
import dq.config.Thresholds;
import dq.config.Trend;
import dq.connector.SourceConfig;
import dq.history.History;
import dq.history.HistoryConfig;
import dq.job.Job;
import dq.result.MeasureResult;
import dq.result.MetricJson;
import dq.result.MetricSeries;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Checks a result against its trend thresholds, which are those that compare it with the job's earlier results. */
public final class TrendEvaluator {
    private static final int PAGE = 2 * Trend.MAX_HISTORY;

    private static final int GROUP_REASONS = 5;

    private final List<Result> earlier;
    private final Set<String> warnings;

    private TrendEvaluator(Result result, List<Result> earlier) {

        this.earlier = earlier;
        warnings = new LinkedHashSet<>(result.warnings());
    }

    /** Returns the result with the trend verdicts added, or with an error added if the history cannot be read. */
    public static Result judge(Job job, Result result) {
        HistoryConfig history = job.monitoring().history();
        if (history == null
                || job.thresholds().allMatch(thresholds -> thresholds.trends().isEmpty())) {
            return result;
        }
        List<Result> earlier;
        try {
            earlier = earlier(job, result, history.open());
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
        return new Result(
                result.job(),
                result.time(),
                result.window(),
                result.slice(),
                sources,
                measures,
                List.copyOf(trendEvaluator.warnings));
    }

    /**
     * Returns the earlier results, latest first. It reads back through the history until each trend has the values that
     * it needs, however many results with errors lie in between.
     */
    private static List<Result> earlier(Job job, Result result, History history) {
        Map<MetricSeries, Integer> lacking = new HashMap<>();
        for (MetricSeries series : MetricSeries.allIn(List.of(result))) {
            job.thresholdsOf(series).stream()
                    .flatMap(thresholds -> thresholds.trends().stream())
                    .filter(trend -> trend.metric().equalsIgnoreCase(series.metric()))
                    .forEach(trend -> lacking.merge(series, trend.valuesNeeded(), Math::max));
        }
        List<Result> earlier = new ArrayList<>();
        List<Result> page = history.results(job.name(), result.epoch() - 1, PAGE);
        while (true) {
            for (Result other : page) {
                if ((other.window() == null) != (result.window() == null)) {
                    continue;
                }
                List<MetricSeries> given = lacking.keySet().stream()
                        .filter(series -> series.in(other).isPresent())
                        .toList();
                given.forEach(series -> lacking.computeIfPresent(series, (same, left) -> left > 1 ? left - 1 : null));
                // Keep every recent result, because some groups appear in only a few of them.
                if (earlier.size() < PAGE || !given.isEmpty()) {
                    earlier.add(other);
                }
            }
            if (lacking.isEmpty() || page.size() < PAGE) {
                return earlier;
            }
            page = history.results(job.name(), page.get(PAGE - 1).epoch() - 1, PAGE);
        }
    }

    private SourceResult judge(SourceResult source, Thresholds thresholds) {
        List<Metrics> past = earlier.stream()
                .flatMap(other -> other.source(source.name()).stream())
                .map(other -> other.counts().metrics())
                .toList();
        noteHoldingOff(source.name(), thresholds, past);
        Verdict verdict = source.verdict().and(thresholds.judge(source.counts().metrics(), past));
        return new SourceResult(source.name(), source.counts(), source.offsets(), verdict, source.samples());
    }

    private MeasureResult judge(MeasureResult measure, Thresholds thresholds) {
        if (thresholds.trends().isEmpty() || measure.verdict().status() == Status.ERROR) {
            return measure;
        }
        List<MeasureResult> past = earlier.stream()
                .flatMap(other -> other.measure(measure.name()).stream())
                .filter(other -> other.verdict().status() != Status.ERROR)
                .toList();
        List<Metrics> wholes = past.stream().map(MeasureResult::metrics).toList();
        noteHoldingOff(measure.name(), thresholds, wholes);
        Verdict verdict = measure.verdict().and(thresholds.judge(measure.metrics(), wholes));

        Map<String, List<Metrics>> byGroup = new HashMap<>();
        past.forEach(other -> other.groups()
                .forEach(group -> byGroup.computeIfAbsent(key(group), first -> new ArrayList<>())
                        .add(group.metrics())));
        List<Verdict> raised = new ArrayList<>();
        List<MeasureResult.Group> groups = new ArrayList<>();
        for (MeasureResult.Group group : measure.groups()) {
            Verdict own = thresholds.judge(
                    group.metrics(), Objects.requireNonNullElse(byGroup.remove(key(group)), List.of()));
            groups.add(new MeasureResult.Group(group.by(), group.verdict().and(own), group.metrics()));
            raised.add(about(group, own));
        }
        // A group that has lost all its rows is absent from this result, so check it with a total of 0.
        past.stream().limit(1).flatMap(previous -> previous.groups().stream()).forEach(group -> {
            List<Metrics> vanished = byGroup.get(key(group));
            if (vanished != null) {
                raised.add(about(group, thresholds.judge(new Metrics().put("total", 0), vanished)));
            }
        });
        return new MeasureResult(
                measure.name(),
                measure.type(),
                verdict.and(worstOf(raised)),
                measure.metrics(),
                groups,
                thresholds
                        .metricBehind(verdict)
                        .filter(metric -> measure.verdict().status() == Status.PASS)
                        .filter(metric ->
                                metric.equals("total") || measure.metrics().count("bad") == 0)
                        .map(metric -> measure.summary().under(measure.metrics(), metric))
                        .orElse(measure.summary()),
                measure.samples(),
                measure.causes());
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

    private void noteHoldingOff(String name, Thresholds thresholds, List<Metrics> past) {
        for (Trend trend : thresholds.trends()) {
            if (trend instanceof Trend.Anomaly
                    && Thresholds.values(trend.metric(), past).size() < Trend.Anomaly.MIN_VALUES) {
                warnings.add(name + ": \"" + trend.metric() + " is anomalous\" holds off until the history has "
                        + Trend.Anomaly.MIN_VALUES + " earlier values");
            }
        }
    }
}
