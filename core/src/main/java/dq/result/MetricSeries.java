package dq.result;

import dq.Words;
import dq.value.Durations;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Identifies one numeric metric of a source or measure, so that its value can be tracked across results.
 *
 * @param main whether the metric is one of those that summarize its source or measure
 * @param duration whether the metric is a duration in milliseconds
 */
public record MetricSeries(Kind kind, String owner, String metric, boolean main, boolean duration) {
    /** How many columns of a SQL measure's result count as main metrics. */
    private static final int MAIN_COLUMNS = 3;

    /** The kind of owner that the metric belongs to. */
    public enum Kind {
        SOURCE,
        MEASURE
    }

    /**
     * Returns the series of every source and measure in the results, which must be ordered oldest first. Each owner's
     * series come from the latest result that measured it.
     */
    public static List<MetricSeries> allIn(List<Result> results) {
        Map<String, List<MetricSeries>> sources = new LinkedHashMap<>();
        Map<String, List<MetricSeries>> measures = new LinkedHashMap<>();
        for (int i = results.size() - 1; i >= 0; i--) {
            for (SourceResult source : results.get(i).sources()) {
                sources.computeIfAbsent(
                        source.name(),
                        name -> of(Kind.SOURCE, name, "", source.counts().metrics(), List.of("rows")));
            }
            for (MeasureResult measure : results.get(i).measures()) {
                if (measures.getOrDefault(measure.name(), List.of()).isEmpty()) {
                    measures.put(
                            measure.name(),
                            of(Kind.MEASURE, measure.name(), measure.type(), measure.metrics(), mainOf(measure)));
                }
            }
        }
        return Stream.concat(sources.values().stream(), measures.values().stream())
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> mainOf(MeasureResult measure) {
        Set<String> names = measure.metrics().entries().keySet();
        if (measure.type().equals("sql") && !names.contains("bad")) {
            return names.stream()
                    .filter(name -> measure.metrics().number(name).isPresent())
                    .limit(MAIN_COLUMNS)
                    .toList();
        }
        return Stream.of("bad", "age", "total").filter(names::contains).limit(1).toList();
    }

    private static List<MetricSeries> of(Kind kind, String owner, String type, Metrics metrics, List<String> main) {
        return metrics.paths().stream()
                .filter(path -> metrics.number(path).isPresent())
                .map(path -> new MetricSeries(kind, owner, path, main.contains(path), isDuration(type, path)))
                .toList();
    }

    /** Returns the owner's metrics in the given result, which are empty if the result lacks the owner. */
    public Metrics metricsIn(Result result) {
        return (kind == Kind.SOURCE
                        ? result.source(owner).map(source -> source.counts().metrics())
                        : result.measure(owner).map(MeasureResult::metrics))
                .orElseGet(Metrics::new);
    }

    public Optional<BigDecimal> in(Result result) {
        return metricsIn(result).number(metric);
    }

    public String show(BigDecimal value) {
        return duration ? Durations.roughly(value.longValue()) : Words.amount(value);
    }

    /** Returns whether a measure of the given type reports the given metric in milliseconds. */
    public static boolean isDuration(String type, String metric) {
        return type.equals("freshness")
                ? metric.equals("age")
                : type.equals("timeliness") && metric.matches("min|max|mean|p\\d+");
    }
}
