package dq.web;

import dq.result.BadRecordExcerpt;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.ResultJson;
import dq.sink.DashboardLinks;
import java.time.Instant;
import java.util.List;

/** Builds the JSON responses under {@code /api}. Their fields are a public interface: add, but never change them. */
final class Api {
    private static final int VERSION = 1;

    private Api() {}

    static String jobs(List<JobStatus> statuses) {
        return text(new Metrics()
                .put(
                        "jobs",
                        new Metric.Series(
                                statuses.stream().<Metric>map(Api::describe).toList())));
    }

    static String job(JobStatus standing) {
        return text(describe(standing));
    }

    static String runs(List<Result> results) {
        return text(new Metrics()
                .put(
                        "results",
                        new Metric.Series(results.stream().map(Api::json).toList())));
    }

    static String run(Result result) {
        Metrics badRecords = new Metrics();
        RecordDownload.allIn(result)
                .forEach((name, records) -> badRecords.put(
                        name,
                        new Metric.Series(records.stream()
                                .<Metric>map(BadRecordExcerpt::json)
                                .toList())));
        return text(new Metrics().put("result", json(result)).put("badRecords", badRecords));
    }

    static String error(String message) {
        return text(new Metrics().put("error", Metric.of(message)));
    }

    private static Metrics describe(JobStatus standing) {
        Instant next = standing.state().next();
        return standing.served()
                .job()
                .map(job -> job.labels().json())
                .orElseGet(Metrics::new)
                .put("name", Metric.of(standing.served().name()))
                .put("status", Metric.of(standing.label()))
                .put("reason", Metric.of(standing.reason()))
                .put("stale", new Metric.Flag(standing.isStale()))
                .put("activity", Metric.of(standing.state().activity()))
                .put("next", Metric.of(next == null ? null : next.toString()))
                .put(
                        "url",
                        Metric.of("/api/" + DashboardLinks.job(standing.served().name())))
                .put("latest", standing.latest().map(Api::json).orElse(Metric.UNDEFINED));
    }

    private static Metric json(Result result) {
        return MetricJson.read(ResultJson.of(result));
    }

    private static String text(Metrics answer) {
        return MetricJson.text(answer.put("version", VERSION)) + "\n";
    }
}
