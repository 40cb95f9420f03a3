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
 * Hands a batch run's result to its outputs. No output that fails keeps the result from another, and the history and
 * the alerts come last, so that they hear of that failure too. For one thread.
 */
final class ResultPublisher {
    private final Job job;
    private final KafkaSettings kafka;
    private final Result result;

    /** What kept the result from being whole, such as a missing source. The result already tells of these. */
    private final FailureCollector causes;

    private final FailureCollector outputs = new FailureCollector();

    ResultPublisher(Job job, RunOptions options, Result result, FailureCollector causes) {
        this.job = job;
        this.result = result;
        this.causes = causes;
        kafka = options.readContext().kafka();
    }

    /** Writes an output of the caller's, such as standard output. */
    void write(Runnable output) {
        outputs.attempt(output);
    }

    void send(List<SinkConfig> sinks, SortedMap<String, Path> badRecords) {
        if (!sinks.isEmpty()) {
            ResultEnvelope envelope = job.parcel(result, badRecords);
            sinks.forEach(sink -> write(() -> sink.sendOnce(envelope, kafka)));
        }
    }

    /** Tells the history and the alerts, and then throws one exception for all that has failed, if anything has. */
    void finish() {
        HistoryConfig history = job.monitoring().history();
        if (history != null) {
            write(() -> store(history.open()));
        }
        if (!job.alertSinks().isEmpty()) {
            ResultEnvelope envelope = withFailures();
            job.alertSinks().forEach(alert -> write(() -> alert.sendOnce(envelope, kafka)));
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

    private ResultEnvelope withFailures() {
        return job.parcel(outputs.isEmpty() ? result : result.failedBy(outputs.describe()), new TreeMap<>());
    }
}
