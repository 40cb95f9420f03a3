package dq.result;

import dq.stats.Range;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A status, and the reasons why it is not a pass.
 *
 * @param expected the range that was forecast for each metric that was checked for an anomaly
 */
public record Verdict(Status status, List<String> reasons, Map<String, Range> expected) {
    public static final Verdict PASS = new Verdict(Status.PASS, List.of());

    public Verdict(Status status, List<String> reasons) {
        this(status, reasons, Map.of());
    }

    public static Verdict expecting(String metric, Range range) {
        return new Verdict(Status.PASS, List.of(), Map.of(metric, range));
    }

    public Verdict and(Verdict other) {
        Map<String, Range> both = new TreeMap<>(expected);
        both.putAll(other.expected);
        return new Verdict(
                status.worse(other.status),
                Stream.concat(reasons.stream(), other.reasons.stream()).toList(),
                both);
    }

    /** Returns whether one of the reasons is a threshold on the given metric. */
    public boolean isAbout(String metric) {
        return reasons.stream().anyMatch(reason -> reason.regionMatches(true, 0, metric + " ", 0, metric.length() + 1));
    }
}
