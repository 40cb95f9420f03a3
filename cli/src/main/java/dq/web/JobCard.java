package dq.web;

import dq.Words;
import dq.job.Job;
import dq.job.StreamConfig;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.TimeText;
import dq.schedule.Schedule;
import dq.sink.DashboardLinks;
import dq.value.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A summary of a job's health, shown at the top of the job's page and as a row of the overview.
 *
 * @param plan a description of when the job runs
 * @param strip its latest runs, oldest first
 */
record JobCard(
        String name,
        String href,
        String status,
        List<String> reasons,
        String labels,
        String plan,
        String activity,
        String last,
        List<Run> strip) {
    static final int STRIP = 30;

    /** One entry in a list of results. */
    record Run(String href, String status, String when, String rows, String reason) {
        static Run of(Result result, ZoneId zone, String root) {
            return new Run(
                    root + DashboardLinks.run(result.job(), result.epoch()),
                    result.status().label(),
                    TimeText.of(result, zone),
                    result.sources().stream()
                            .findFirst()
                            .map(source -> Words.count(source.counts().rows(), "row"))
                            .orElse(""),
                    ReportEntry.worstReason(result));
        }
    }

    /** Builds a card. {@code root} is the relative path from the current page to the overview. */
    static JobCard of(JobStatus standing, String root) {
        List<Run> strip = new ArrayList<>();
        standing.results().stream().limit(STRIP).forEach(result -> strip.add(0, Run.of(result, standing.zone(), root)));
        Instant next = standing.state().next();
        String activity = standing.state().activity();
        return new JobCard(
                standing.served().name(),
                root + DashboardLinks.job(standing.served().name()),
                standing.isStale() && standing.label().equals("pass") ? "stale" : standing.label(),
                Stream.concat(
                                standing.reason().lines(),
                                Stream.of("The latest result is old, and may not hold any more.")
                                        .filter(line -> standing.isStale()))
                        .toList(),
                standing.served().job().map(job -> job.labels().line()).orElse(""),
                standing.served()
                        .job()
                        .map(JobCard::plan)
                        .orElse("not running: mend the file, and start dq serve again"),
                activity.isEmpty() && next != null ? "next in " + between(standing.now(), next) : activity,
                standing.latest()
                        .map(result -> "last result " + between(result.time(), standing.now()) + " ago")
                        .orElse("no results yet"),
                strip);
    }

    private static String plan(Job job) {
        StreamConfig stream = job.stream();
        Schedule schedule = job.monitoring().schedule();
        if (stream != null) {
            return "stream in windows of " + Durations.roughly(stream.window().toMillis());
        }
        return schedule == null ? "no schedule: it shows what dq measure stores in its history" : "cron " + schedule;
    }

    private static String between(Instant from, Instant to) {
        return Durations.roughly(Math.max(0, Duration.between(from, to).toSeconds()) * 1000);
    }

    String badge() {
        return status.equals("none") ? "no data" : status;
    }
}
