package dq.alert;

import dq.result.MeasureResult;
import dq.result.Result;
import dq.result.Status;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows which of a job's measures and sources an alert has raised. With {@code for: 3}, one is raised by three results
 * in a row, and recovers after three. Not thread-safe.
 */
final class AlertState {
    /** The status of each entry that is raised. */
    final Map<String, Status> raised = new LinkedHashMap<>();

    /** For each entry, how many results in a row have contradicted its state. */
    final Map<String, Integer> streaks = new LinkedHashMap<>();

    private final AlertConfig plan;

    AlertState(AlertConfig plan) {
        this.plan = plan;
    }

    /**
     * Takes the next result into account.
     *
     * @param measured whether it is a whole result of a batch or a window. If not, what it lacks has not recovered
     */
    void add(Result result, boolean measured) {
        Map<String, Status> now = new LinkedHashMap<>();
        plan.raised(result).forEach(entry -> now.put(entry.name(), entry.status()));
        for (String name : Stream.of(raised.keySet(), streaks.keySet(), now.keySet())
                .flatMap(Set::stream)
                .distinct()
                .toList()) {
            Status status = now.get(name);
            boolean open = raised.containsKey(name);
            boolean empty = result.window() != null && isEmpty(result, name);
            // No rows are no evidence that a fault has gone, nor that it has become milder.
            if (status == null ? !measured || empty : open && empty && status.compareTo(raised.get(name)) < 0) {
                continue;
            }
            // A stream's error outside any window is not repeated, so it cannot wait for more.
            boolean confirmed = open != (status != null)
                    && (streaks.merge(name, 1, Integer::sum) >= plan.inARow
                            || (!measured && plan.streamed)
                            || (status == null && plan.streamed && name.equals("run")));
            if (open == (status != null) || confirmed) {
                streaks.remove(name);
                if (status == null) {
                    raised.remove(name);
                } else {
                    raised.put(name, status);
                }
            }
        }
    }

    private static boolean isEmpty(Result result, String name) {
        MeasureResult measure = result.measure(name).orElse(null);
        // For a query, no rows may be the answer that passes, so it is empty only if its source is.
        if (measure != null && !measure.type().equals("sql")) {
            return measure.metrics()
                    .amount("total")
                    .filter(total -> total.signum() == 0)
                    .isPresent();
        }
        return result.source(measure == null ? name.replaceFirst("^source ", "") : measure.source())
                .filter(source -> source.counts().records() == 0)
                .isPresent();
    }
}
