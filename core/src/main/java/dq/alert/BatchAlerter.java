package dq.alert;

import dq.FailureCollector;
import dq.history.HistoryConfig;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.sink.ResultEnvelope;
import dq.sink.Sink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends the alert of a batch run. Usually each run that does not pass sends one, and nothing else is sent. An alert
 * with {@code for}, or one that must be resolved, finds from the job's history what was raised before. It then also
 * says when that has recovered.
 */
public record BatchAlerter(AlertConfig plan, @Nullable HistoryConfig history) implements Sink {
    /** The state is known once a measure has had enough results of one kind in a row, which is nearly always sooner. */
    private static final int LOOK_BACK = 100;

    @Override
    public void send(ResultEnvelope envelope) {
        Result result = envelope.result();
        FailureCollector failures = new FailureCollector();
        AlertState state = new AlertState(plan);
        if (plan.needsHistory() && history != null) {
            HistoryConfig kept = history;
            failures.attempt(() -> {
                List<Result> earlier =
                        new ArrayList<>(kept.open().results(result.job(), result.epoch() - 1, LOOK_BACK + plan.inARow));
                Collections.reverse(earlier);
                earlier.forEach(past -> state.add(past, isWhole(past)));
            });
        }
        Set<String> before = Set.copyOf(state.raised.keySet());
        state.add(result, isWhole(result));
        // If the history cannot be read, it is better to alert too early than never.
        List<ReportEntry> raised = plan.raised(result).stream()
                .filter(entry -> state.raised.containsKey(entry.name()) || !failures.isEmpty())
                .toList();
        List<String> recovered = before.stream()
                .filter(name -> !state.raised.containsKey(name))
                .sorted()
                .toList();
        if (plan.needsHistory()
                ? !raised.isEmpty() || !recovered.isEmpty()
                : plan.when.contains(plan.own(result).status())) {
            failures.attempt(() -> plan.channel.deliver(
                    plan.compose(
                            raised.isEmpty() && !recovered.isEmpty() ? Alert.Event.RECOVERY : Alert.Event.ALERT,
                            result,
                            raised,
                            recovered,
                            !raised.isEmpty() || !state.raised.isEmpty()),
                    plan.retryTimeout));
        }
        failures.throwIfAny();
    }

    private static boolean isWhole(Result result) {
        return !result.sources().isEmpty() && !result.partial();
    }
}
