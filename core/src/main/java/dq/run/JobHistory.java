package dq.run;

import static java.util.Objects.requireNonNull;

import dq.history.History;
import dq.job.Job;
import dq.measure.EarlierRuns;
import dq.result.MeasureResult;
import dq.result.MetricSeries;
import dq.result.Metrics;
import dq.result.Result;
import dq.stats.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the results that a run is compared with. Windows are compared only with windows, and batches with batches. */
public final class JobHistory implements EarlierRuns {
    private static final int PAGE = 60;

    /** The search for snapshots gives up after this many results. A measure that was just added has none at all. */
    private static final int MAX_SEARCHED = 5 * PAGE;

    private final Job job;
    private final Result current;

    /** Prepares to read. Only the time, window and slice of the current result are used. */
    public JobHistory(Job job, Result current) {
        this.job = job;
        this.current = current;
    }

    @Override
    public Timeline<Metrics> snapshots(String measure) {
        Function<Result, Optional<Metrics>> snapshot = result -> result.measure(measure)
                .map(MeasureResult::snapshot)
                .filter(kept -> !kept.entries().isEmpty());
        return read(
                        History.Parts.DETAILS,
                        true,
                        found -> found.size() >= MAX_SEARCHED
                                || found.stream()
                                                .filter(result ->
                                                        snapshot.apply(result).isPresent())
                                                .count()
                                        >= Timeline.LENGTH)
                .map(snapshot);
    }

    /** Returns enough results for each metric to have the given number of values, however many errors lie between. */
    Timeline<Result> results(Map<MetricSeries, Integer> needed) {
        return read(
                History.Parts.PUBLIC,
                needed.containsValue(Timeline.LENGTH),
                found -> needed.entrySet().stream()
                        .allMatch(need -> found.stream()
                                        .filter(result ->
                                                need.getKey().in(result).isPresent())
                                        .limit(need.getValue())
                                        .count()
                                == need.getValue()));
    }

    private Timeline<Result> read(History.Parts parts, boolean seasons, Predicate<List<Result>> enough) {
        History history = requireNonNull(job.monitoring().history()).open();
        Set<Long> accepted = history.accepted(job.name());
        List<Result> found = new ArrayList<>();
        long until = current.epoch() - 1;
        List<Result> page;
        do {
            page = history.results(job.name(), List.of(new Timeline.Span(Long.MIN_VALUE, until)), PAGE, parts);
            page.stream().filter(this::isAlike).forEach(found::add);
            until = page.isEmpty() ? until : page.get(page.size() - 1).epoch() - 1;
        } while (page.size() == PAGE && !enough.test(found));
        if (seasons && page.size() == PAGE) {
            long last = until;
            // The latest accepted run is read too, since it ends the runs that count.
            List<Timeline.Span> spans = Stream.concat(
                            timeline(found, accepted).earlierDays().stream(),
                            accepted.stream()
                                    .filter(epoch -> epoch <= last)
                                    .max(Long::compare)
                                    .map(epoch -> new Timeline.Span(epoch, epoch))
                                    .stream())
                    .map(span -> new Timeline.Span(span.from(), Math.min(span.to(), last)))
                    .toList();
            history.results(job.name(), spans, 4 * Timeline.LENGTH, parts).stream()
                    .filter(this::isAlike)
                    .forEach(found::add);
        }
        return timeline(found, accepted);
    }

    private boolean isAlike(Result other) {
        return (other.window() == null) == (current.window() == null);
    }

    private Timeline<Result> timeline(List<Result> results, Set<Long> accepted) {
        return new Timeline<>(
                current.epoch(),
                job.monitoring().zone(),
                results.stream()
                        .map(result -> new Timeline.Entry<>(result.epoch(), result, accepted.contains(result.epoch())))
                        .toList());
    }
}
