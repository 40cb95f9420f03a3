package dq.serve;

import dq.job.Job;
import dq.result.MeasureResult;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds up a served job's results, so that a scrape that falls between two of them misses nothing. Thread-safe. */
public final class JobCounters {
    /** The metrics that are counts of rows, and so can be added up. */
    private static final List<String> COUNTS = List.of("total", "bad");

    private static final List<String> ACCURACY_COUNTS = List.of("total", "bad", "missing", "changed", "extra");

    public enum Kind {
        RESULTS,
        RECORDS_READ,
        MEASURE_RESULTS,
        MEASURE_ROWS
    }

    /**
     * Identifies a counter.
     *
     * @param owner the source or the measure, or "" for the job itself
     * @param name the status, the kind of record or the metric that is counted
     */
    public record Counter(Kind kind, String owner, String name) {}

    private final Map<Counter, Long> values = new LinkedHashMap<>();

    /** Starts every counter at 0, since Prometheus sees no increase in a series' first sample. */
    synchronized void start(Job job) {
        for (Status status : Status.values()) {
            add(Kind.RESULTS, "", status.label(), 0);
            job.checks().forEach(check -> add(Kind.MEASURE_RESULTS, check.name(), status.label(), 0));
        }
        job.sources().forEach(source -> add(source.name(), new SourceResult.Counts(0, 0, 0, 0)));
        job.checks().forEach(check -> add(check.name(), check.type(), new Metrics()));
    }

    synchronized void add(Result result) {
        add(Kind.RESULTS, "", result.status().label(), 1);
        result.sources().forEach(source -> add(source.name(), source.counts()));
        for (MeasureResult measure : result.measures()) {
            add(Kind.MEASURE_RESULTS, measure.name(), measure.verdict().status().label(), 1);
            add(measure.name(), measure.type(), measure.metrics());
        }
    }

    private void add(String source, SourceResult.Counts counts) {
        Metrics kinds = counts.metrics();
        kinds.entries().keySet().forEach(kind -> add(Kind.RECORDS_READ, source, kind, kinds.count(kind)));
    }

    private void add(String measure, String type, Metrics metrics) {
        // A query's column may be called "total" and yet be below 0.
        (type.equals("accuracy") ? ACCURACY_COUNTS : COUNTS)
                .forEach(metric -> add(Kind.MEASURE_ROWS, measure, metric, Math.max(0, metrics.count(metric))));
    }

    private void add(Kind kind, String owner, String name, long count) {
        values.merge(new Counter(kind, owner, name), count, Long::sum);
    }

    public synchronized Map<Counter, Long> values() {
        return new LinkedHashMap<>(values);
    }
}
