package dq.result;

import java.util.List;
import java.util.stream.Stream;

/** A status, and the reasons why it is not a pass. */
public record Verdict(Status status, List<String> reasons) {
    public static final Verdict PASS = new Verdict(Status.PASS, List.of());

    public Verdict and(Verdict other) {
        return new Verdict(
                status.worse(other.status),
                Stream.concat(reasons.stream(), other.reasons.stream()).toList());
    }

    /** Returns whether one of the reasons is a threshold on the given metric. */
    public boolean isAbout(String metric) {
        return reasons.stream().anyMatch(reason -> reason.regionMatches(true, 0, metric + " ", 0, metric.length() + 1));
    }
}
