package dq.run;

import dq.FailureCollector;
import dq.history.History;
import dq.history.HistoryConfig;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.result.Result;
import dq.sink.ResultEnvelope;
import dq.sink.SinkConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Sends a batch run's result to its outputs. If one output fails, the others still get the result. The history and the
 * alerts come last, so that they also learn of such failures. Not thread-safe.
 */
final class ResultPublisher {
    private final Job job;
    private final KafkaSettings kafka;
    private final Result result;

    /** The failures that left the result incomplete, such as a missing source. The result already reports them. */
    private final FailureCollector causes;

    private final FailureCollector outputs = new FailureCollector();

    ResultPublisher(Job job, RunOptions options, Result result, FailureCollector causes) {
        this.job = job;
        this.result = result;
        this.causes = causes;
        kafka = options.readContext().kafka();
    }

    /** Writes to an output that the caller supplies, such as standard output. */
    void write(Runnable output) {
        outputs.attempt(output);
    }

    void send(List<SinkConfig> sinks, SortedMap<String, Path> badRecords) {
        if (!sinks.isEmpty() && isStored()) {
            ResultEnvelope envelope = job.envelope(result, badRecords);
            sinks.forEach(sink -> write(() -> sink.sendOnce(envelope, kafka)));
        }
    }

    /** Sends the result to the history and the alerts, and then throws one exception for all failures, if any. */
    void finish() {
        HistoryConfig history = job.monitoring().history();
        if (history != null && isStored()) {
            write(() -> store(history.open()));
        }
        if (!job.alertSinks().isEmpty()) {
            ResultEnvelope envelope = withFailures();
            job.alertSinks().forEach(alert -> write(() -> alert.sendOnce(envelope, kafka)));
        }
        causes.attempt(outputs::throwIfAny);
        causes.throwIfAny();
    }

    /** A slice has one result, which a run of only some measures must not replace. */
    private boolean isStored() {
        return !job.partial() || result.slice() == null;
    }

    /** Stores the result, unless it measured nothing and would replace a result that did measure the same slice. */
    private void store(History history) {
        if (result.hasAnswers()
                || history.find(result.job(), result.epoch())
                        .filter(Result::hasAnswers)
                        .isEmpty()) {
            history.send(withFailures());
        }
    }

    private ResultEnvelope withFailures() {
        return job.envelope(outputs.isEmpty() ? result : result.failedBy(outputs.describe()), new TreeMap<>());
    }
}
