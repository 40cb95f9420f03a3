package dq.measure.drift;

import dq.Spelling;
import dq.result.Metric;
import dq.result.Metrics;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One way in which the data has drifted.
 *
 * @param bars the two distributions, for a page to draw; there may be none
 */
public record Finding(Kind kind, @Nullable String column, String detail, List<Bar> bars) {
    public enum Kind {
        VOLUME,
        REPEATED,
        SCHEMA,
        NULLS,
        DISTRIBUTION,
        CATEGORY,
        FORMAT,
        DUPLICATES;

        public String label() {
            return Spelling.fold(name());
        }
    }

    /** The share of the values that a label stands for, usually and in this run. */
    public record Bar(String label, double usual, double now) {}

    /** Returns the findings in a measure's or a group's metrics. */
    public static List<Finding> in(Metrics metrics) {
        ToDoubleBiFunction<Metrics, String> share =
                (bar, name) -> bar.amount(name).orElseThrow().doubleValue();
        return metrics.series("findings").stream()
                .map(json -> new Finding(
                        Spelling.choice("kind", json.text("kind").orElse(""), Kind.class),
                        json.text("column").orElse(null),
                        json.text("detail").orElse(""),
                        json.series("bars").stream()
                                .map(bar -> new Bar(
                                        bar.text("label").orElse(""),
                                        share.applyAsDouble(bar, "usual"),
                                        share.applyAsDouble(bar, "now")))
                                .toList()))
                .toList();
    }

    public String line() {
        return (column == null ? "" : column + ": ") + detail;
    }

    Metric json() {
        Metrics json = new Metrics().put("kind", Metric.of(kind.label()));
        if (column != null) {
            json.put("column", Metric.of(column));
        }
        json.put("detail", Metric.of(detail));
        DoubleFunction<Metric> share = value -> Metric.of(Math.round(value * 10_000) / 10_000.0);
        return bars.isEmpty()
                ? json
                : json.put(
                        "bars",
                        new Metric.Series(bars.stream()
                                .<Metric>map(bar -> new Metrics()
                                        .put("label", Metric.of(bar.label))
                                        .put("usual", share.apply(bar.usual))
                                        .put("now", share.apply(bar.now)))
                                .toList()));
    }
}
