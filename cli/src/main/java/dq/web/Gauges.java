package dq.web;

import dq.Spelling;
import dq.Words;
import dq.result.MeasureResult;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.serve.JobCounters;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Formats each job's latest result for Prometheus. The label is {@code dq_job}, as Prometheus sets {@code job}. */
final class Gauges {
    static final String TYPE = "text/plain; version=0.0.4";

    /** The gauges, and the counters, whose names end in "total". */
    private enum Gauge {
        JOB_UP("1 unless the job cannot run, its last run did not finish, or its history cannot be read."),
        JOB_STATUS("1 for the status that the dashboard shows."),
        RESULT_TIMESTAMP_SECONDS("When the latest result was measured."),
        NEXT_RUN_TIMESTAMP_SECONDS("The next firing of the schedule."),
        SOURCE_RECORDS("The records that the latest result read, by kind."),
        MEASURE_STATUS("1 for the status of the measure in the latest result."),
        LAG_RECORDS("How many records of a stream's topics dq has not read yet."),
        LAG_SECONDS("How long ago the latest measured window of a stream ended."),
        PIPELINE_LAG_RECORDS(
                "How many records the group under wait-for has yet to process before the next window can close."),
        RESULTS_TOTAL("The results since dq serve started, by status."),
        RECORDS_READ_TOTAL("The records that those results read, by kind."),
        MEASURE_RESULTS_TOTAL("The results of each measure since dq serve started, by status."),
        MEASURE_ROWS_TOTAL("The sum of a measure's count over those results."),
        MEASURE_INFO("Always 1. Its labels give the measure's source, owner and tags, to join on."),
        MEASURE_VALUE("A metric of the latest result. Durations are in milliseconds.");

        final String help;

        Gauge(String help) {
            this.help = help;
        }

        String id() {
            return "dq_" + Spelling.fold(name());
        }
    }

    /** The samples, keyed by labels: a series may appear only once, but two nested names can share a dotted path. */
    private final Map<Gauge, Map<String, Double>> samples = new EnumMap<>(Gauge.class);

    private Gauges() {}

    static String of(List<JobStatus> statuses) {
        Gauges gauges = new Gauges();
        statuses.forEach(gauges::add);
        StringBuilder text = new StringBuilder();
        gauges.samples.forEach((gauge, series) -> {
            text.append("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n"
                    .formatted(gauge.id(), gauge.help, gauge.id().endsWith("_total") ? "counter" : "gauge"));
            series.forEach((labels, value) -> text.append(
                    gauge.id() + "{" + labels + "} " + (Double.isFinite(value) ? Metric.of(value) : "NaN") + "\n"));
        });
        return text.toString();
    }

    private void add(JobStatus standing) {
        String job = label("dq_job", standing.served().name());
        add(Gauge.JOB_UP, job, standing.trouble().isEmpty() ? 1 : 0);
        addStatus(Gauge.JOB_STATUS, job, standing.label());
        Instant next = standing.state().next();
        if (next != null) {
            add(Gauge.NEXT_RUN_TIMESTAMP_SECONDS, job, next.toEpochMilli() / 1000.0);
        }
        standing.latest().ifPresent(result -> add(job, result));
        standing.results().stream()
                .flatMap(result -> Stream.ofNullable(result.window()))
                .findFirst()
                .ifPresent(window ->
                        add(Gauge.LAG_SECONDS, job, (standing.now().toEpochMilli() - window.endExclusive()) / 1000.0));
        standing.served().lag().ifPresent(lag -> {
            add(Gauge.LAG_RECORDS, job, (double) lag.unread());
            add(Gauge.PIPELINE_LAG_RECORDS, job, (double) lag.pipeline());
        });
        standing.served().counters().values().forEach((counter, count) -> {
            String owner = counter.kind() == JobCounters.Kind.RESULTS
                    ? job
                    : job + ","
                            + label(
                                    counter.kind() == JobCounters.Kind.RECORDS_READ ? "source" : "measure",
                                    counter.owner());
            String key = switch (counter.kind()) {
                case RESULTS, MEASURE_RESULTS -> "status";
                case RECORDS_READ -> "kind";
                case MEASURE_ROWS -> "metric";
            };
            add(Gauge.valueOf(counter.kind().name() + "_TOTAL"), owner + "," + label(key, counter.name()), count);
        });
    }

    private void add(String job, Result result) {
        add(Gauge.RESULT_TIMESTAMP_SECONDS, job, result.time().toEpochMilli() / 1000.0);
        for (SourceResult source : result.sources()) {
            addAll(
                    Gauge.SOURCE_RECORDS,
                    job + "," + label("source", source.name()),
                    "kind",
                    source.counts().metrics());
        }
        for (MeasureResult measure : result.measures()) {
            String labels = job + "," + label("measure", measure.name());
            addStatus(Gauge.MEASURE_STATUS, labels, measure.verdict().status().label());
            add(
                    Gauge.MEASURE_INFO,
                    String.join(
                            ",",
                            labels,
                            label("source", measure.source()),
                            label("owner", measure.labels().owner()),
                            label("tags", String.join(",", measure.labels().tags()))),
                    1);
            addAll(Gauge.MEASURE_VALUE, labels, "metric", measure.metrics());
        }
    }

    private void addAll(Gauge gauge, String labels, String key, Metrics metrics) {
        for (String path : metrics.paths()) {
            metrics.number(path).ifPresent(value -> add(gauge, labels + "," + label(key, path), value.doubleValue()));
        }
    }

    private void addStatus(Gauge gauge, String labels, String actual) {
        for (Status status : Status.values()) {
            add(
                    gauge,
                    labels + "," + label("status", status.label()),
                    status.label().equals(actual) ? 1 : 0);
        }
    }

    private void add(Gauge gauge, String labels, double value) {
        samples.computeIfAbsent(gauge, first -> new LinkedHashMap<>()).putIfAbsent(labels, value);
    }

    private static String label(String name, String value) {
        return name + "=\"" + Words.safe(value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
