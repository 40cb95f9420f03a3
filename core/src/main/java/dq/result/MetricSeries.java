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
 * One number of a source or a measure, which can be followed from result to result.
 *
 * @param main whether it is one that sums its owner up
 * @param duration whether it is in milliseconds
 */
public record MetricSeries(Kind kind, String owner, String metric, boolean main, boolean duration) {
    /** How many of a query's columns are main. */
    private static final int MAIN_COLUMNS = 3;

    /** What has the number. */
    public enum Kind {
        SOURCE,
        MEASURE
    }

    /** Those of every source and measure in the results, as the latest that has measured it has them. The oldest result comes first. */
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

    /** Its owner's metrics in that result; none if the owner is not there. */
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

    /** Whether that metric of a measure of that type is in milliseconds. */
    public static boolean isDuration(String type, String metric) {
        return type.equals("freshness")
                ? metric.equals("age")
                : type.equals("timeliness") && metric.matches("min|max|mean|p\\d+");
    }
}
