package dq.run;

import dq.Failures;
import dq.history.History;
import dq.history.HistoryPlan;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.result.Result;
import dq.sink.Parcel;
import dq.sink.SinkPlan;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Hands a batch run's result to its outputs. No output that fails keeps the result from another, and the history and
 * the alerts come last, so that they hear of that failure too. For one thread.
 */
final class Delivery {
    private final Job job;
    private final KafkaSettings kafka;
    private final Result result;

    /** What kept the result from being whole, such as a missing source. The result already tells of these. */
    private final Failures causes;

    private final Failures outputs = new Failures();

    Delivery(Job job, RunOptions options, Result result, Failures causes) {
        this.job = job;
        this.result = result;
        this.causes = causes;
        kafka = options.inputs().kafka();
    }

    /** Writes an output of the caller's, such as standard output. */
    void write(Runnable output) {
        outputs.attempt(output);
    }

    void send(List<SinkPlan> sinks, SortedMap<String, Path> badRecords) {
        if (!sinks.isEmpty()) {
            Parcel parcel = job.parcel(result, badRecords);
            sinks.forEach(sink -> write(() -> sink.sendOnce(parcel, kafka)));
        }
    }

    /** Tells the history and the alerts, and then throws one exception for all that has failed, if anything has. */
    void finish() {
        HistoryPlan history = job.watch().history();
        if (history != null) {
            write(() -> store(history.open()));
        }
        if (!job.alertSinks().isEmpty()) {
            Parcel parcel = withFailures();
            job.alertSinks().forEach(alert -> write(() -> alert.sendOnce(parcel, kafka)));
        }
        causes.attempt(outputs::throwIfAny);
        causes.throwIfAny();
    }

    /** A slice that was measured keeps its result when a later run of it measures nothing. */
    private void store(History history) {
        if (result.hasAnswers()
                || history.find(result.job(), result.epoch())
                        .filter(Result::hasAnswers)
                        .isEmpty()) {
            history.send(withFailures());
        }
    }

    private Parcel withFailures() {
        return job.parcel(outputs.isEmpty() ? result : result.failedBy(outputs.describe()), new TreeMap<>());
    }
}
