package dq.web;

import dq.Spelling;
import dq.http.Endpoint;
import dq.result.Labels;
import dq.result.MetricSeries;
import dq.result.Result;
import dq.result.Status;
import dq.result.TimeText;
import dq.serve.ServedJob;
import dq.sink.DashboardLinks;
import dq.sink.FileNames;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Renders the dashboard's pages. Their links are relative, so a proxy can serve them under any path. */
final class Pages {
    private static final List<Integer> RANGES = List.of(50, 200, 1000);

    private record Overview(String tally, String now, List<Filter> filters, List<JobCard> jobs) {}

    /** The owners or the tags to choose from. */
    private record Filter(String name, List<Choice> choices) {}

    private record Choice(String text, String href, boolean chosen) {}

    /** A source or measure, with links to those of its metrics that are not charted. */
    private record Owner(String name, List<Templates.Link> metrics) {}

    private record Range(int count, String href, boolean chosen) {}

    private record JobView(
            JobCard card,
            List<Range> ranges,
            List<Chart> charts,
            List<Owner> others,
            List<JobCard.Run> runs,
            String older,
            String newest,
            boolean hasRuns) {}

    private Pages() {}

    /** Renders the overview of all jobs, with the worst status first. */
    static String overview(List<JobStatus> all, LabelFilter filter, Instant now) {
        List<JobStatus> statuses = filter.apply(all);
        String tally = statuses.isEmpty()
                ? "No job matches"
                : RunView.tally(statuses.stream()
                        .map(status -> status.status().filter(known -> known != Status.PASS || !status.isStale())));
        List<Labels> labels = all.stream().flatMap(LabelFilter::labelsOf).toList();
        List<Filter> filters = Stream.of(
                        filter(
                                "Owner",
                                labels.stream().map(Labels::owner),
                                filter.owners(),
                                owners -> new LabelFilter(owners, filter.tags())),
                        filter(
                                "Tag",
                                labels.stream().flatMap(each -> each.tags().stream()),
                                filter.tags(),
                                tags -> new LabelFilter(filter.owners(), tags)))
                .filter(each -> each.choices().size() > 1)
                .toList();
        return Templates.OVERVIEW.fill(
                new Templates.Frame(tally, List.of()),
                new Overview(
                        tally,
                        TimeText.local(now.toEpochMilli(), ZoneOffset.UTC) + " UTC",
                        filters,
                        statuses.stream()
                                .sorted(Comparator.comparing(
                                        standing -> standing.status().orElse(Status.PASS), Comparator.reverseOrder()))
                                .map(standing -> JobCard.of(standing, ""))
                                .toList()));
    }

    private static Filter filter(
            String name, Stream<String> values, List<String> chosen, Function<List<String>, LabelFilter> choosing) {
        return new Filter(
                name,
                Stream.concat(
                                Stream.of(new Choice(
                                        "all", choosing.apply(List.of()).link(), chosen.isEmpty())),
                                values.filter(value -> !value.isEmpty())
                                        .distinct()
                                        .sorted()
                                        .map(value -> new Choice(
                                                value,
                                                choosing.apply(List.of(value)).link(),
                                                chosen.contains(value))))
                        .toList());
    }

    static String job(ServedJob served, QueryString query, Instant now) {
        String root = "../";
        JobStatus jobStatus = JobStatus.of(served, JobCard.STRIP, now);
        int last = query.last();
        List<Result> results = jobStatus.results().isEmpty()
                ? List.of()
                : JobStatus.results(served, query.until(), last + Charts.LOOK_BACK);
        List<Chart> charts = new ArrayList<>();
        Map<String, List<Templates.Link>> others = new LinkedHashMap<>();
        served.job().ifPresent(job -> {
            Charts all =
                    new Charts(job, results, last, result -> root + DashboardLinks.run(job.name(), result.epoch()));
            for (MetricSeries series : all.tracks()) {
                String owner = (series.kind() == MetricSeries.Kind.SOURCE ? "source " : "") + series.owner();
                String key = owner + "/" + series.metric();
                if (query.metrics().contains(key)) {
                    charts.addAll(0, all.of(series).toList());
                } else if (all.matters(series)) {
                    all.of(series).forEach(charts::add);
                } else {
                    others.computeIfAbsent(owner, first -> new ArrayList<>())
                            .add(new Templates.Link(
                                    series.metric(), query.with(key).toString()));
                }
            }
        });
        return Templates.JOB.fill(
                new Templates.Frame(served.name(), List.of(new Templates.Link("Jobs", root))),
                new JobView(
                        JobCard.of(jobStatus, root),
                        RANGES.stream()
                                .map(count -> new Range(
                                        count,
                                        new QueryString(count, query.until(), query.metrics()).toString(),
                                        count == last))
                                .toList(),
                        charts,
                        others.entrySet().stream()
                                .map(owner -> new Owner(owner.getKey(), owner.getValue()))
                                .toList(),
                        results.stream()
                                .limit(last)
                                .map(result -> JobCard.Run.of(result, jobStatus.zone(), root))
                                .toList(),
                        results.size() > last
                                ? new QueryString(last, results.get(last).epoch(), query.metrics()).toString()
                                : "",
                        query.until() == Long.MAX_VALUE
                                ? ""
                                : new QueryString(last, Long.MAX_VALUE, query.metrics()).toString(),
                        !results.isEmpty()));
    }

    static String run(Result result, ZoneId zone) {
        String root = "../../../";
        return Templates.RUN.fill(
                new Templates.Frame(
                        result.status().label() + " · " + result.job(),
                        List.of(
                                new Templates.Link("Jobs", root),
                                new Templates.Link(result.job(), root + DashboardLinks.job(result.job())))),
                RunView.of(
                        result,
                        "",
                        zone,
                        (name, format, records) -> result.epoch() + "/" + Endpoint.encoded(FileNames.of(name)) + "."
                                + Spelling.word(format),
                        RunView.Extras.NONE));
    }
}
