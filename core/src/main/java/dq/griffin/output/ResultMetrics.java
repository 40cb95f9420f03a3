package dq.griffin.output;

import static java.util.Objects.requireNonNull;

import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.result.Status;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The metrics of each measure in a result. They are read from the result's JSON, as a checkpoint keeps only that. */
public final class ResultMetrics {
    private final Map<String, Metrics> byMeasure = new HashMap<>();

    ResultMetrics(String resultJson) {
        Metric measures = MetricJson.read(resultJson).entries().get("measures");
        for (Metric item : ((Metric.Series) requireNonNull(measures)).items()) {
            Metrics measure = (Metrics) item;
            if (!Metric.of(Status.ERROR.label()).equals(measure.entries().get("status"))) {
                byMeasure.put(String.valueOf(measure.entries().get("name")), measure.nested("metrics"));
            }
        }
    }

    /** Returns whether all these measures ran without error. */
    boolean has(Collection<String> measures) {
        return byMeasure.keySet().containsAll(measures);
    }

    public Metrics of(String measure) {
        return requireNonNull(byMeasure.get(measure));
    }

    /** Returns the result rows of a {@code sql} measure that has no {@code bad} condition. */
    public List<Metrics> rows(String measure) {
        Map<String, Metric> metrics = of(measure).entries();
        if (metrics.size() == 1
                && metrics.get("rows") instanceof Metric.Series rows
                && rows.items().stream().allMatch(Metrics.class::isInstance)) {
            return rows.items().stream().map(Metrics.class::cast).toList();
        }
        return List.of(of(measure));
    }
}
