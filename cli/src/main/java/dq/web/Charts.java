package dq.web;

import dq.Spelling;
import dq.Words;
import dq.config.Threshold;
import dq.config.Thresholds;
import dq.config.Trend;
import dq.http.Endpoint;
import dq.job.Job;
import dq.result.MeasureResult;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.MetricSeries;
import dq.result.Metrics;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import dq.result.TimeText;
import dq.result.Verdict;
import dq.stats.Range;
import dq.stats.Timeline;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds charts of a job's metrics from its results. */
final class Charts {
    /** How many results before the first plotted one are searched for a previous value. */
    static final int LOOK_BACK = 60;

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    private final Job job;
    private final List<Result> results;
    private final int first;
    private final Function<Result, String> links;

    /**
     * Creates the charts from results ordered newest first.
     *
     * @param most how many results to plot
     * @param links gives the link to a result's page, or "" if it has none
     */
    Charts(Job job, List<Result> latestFirst, int most, Function<Result, String> links) {
        this.job = job;
        this.links = links;
        results = new ArrayList<>(latestFirst);
        Collections.reverse(results);
        first = Math.max(0, results.size() - most);
    }

    /** Returns every metric that can be plotted, with those of measures before those of sources. */
    List<MetricSeries> tracks() {
        return MetricSeries.allIn(drawn()).stream()
                .sorted(Comparator.comparing(MetricSeries::kind).reversed())
                .toList();
    }

    /** Returns whether a metric is a main one, has an explicit threshold, or has a default one and is not always 0. */
    boolean matters(MetricSeries track) {
        return track.main()
                || job.thresholdsOf(track)
                        .filter(thresholds -> thresholds.names(track.metric())
                                || (thresholds.watches(track.metric())
                                        && drawn().stream()
                                                .flatMap(result -> track.in(result).stream())
                                                .anyMatch(value -> value.signum() != 0)))
                        .isPresent();
    }

    private List<Result> drawn() {
        return results.subList(first, results.size());
    }

    private Stream<Threshold> fixed(MetricSeries track, Status status) {
        return job.thresholdsOf(track).stream()
                .flatMap(thresholds -> thresholds.level(status).fixed().stream())
                .filter(threshold -> threshold.metric().equalsIgnoreCase(track.metric()));
    }

    private Stream<Trend> trends(MetricSeries track, Status status) {
        return job.thresholdsOf(track).stream()
                .flatMap(thresholds -> thresholds.level(status).trends().stream())
                .filter(trend -> trend.metric().equalsIgnoreCase(track.metric()));
    }

    Chart of(MetricSeries track) {
        // A percentage threshold is a straight line only if the chart shows percentages.
        boolean shares = Stream.of(Status.WARN, Status.FAIL)
                .flatMap(status -> fixed(track, status))
                .anyMatch(threshold -> threshold.unit() == Threshold.Unit.PERCENT);
        Axis axis = new Axis(
                track,
                shares ? Threshold.Unit.PERCENT : track.duration() ? Threshold.Unit.DURATION : Threshold.Unit.NUMBER);
        List<Chart.Limit> limits = new ArrayList<>();
        List<Metric> lines = new ArrayList<>();
        for (Status status : List.of(Status.WARN, Status.FAIL)) {
            fixed(track, status).forEach(threshold -> {
                limits.add(new Chart.Limit(status.label(), threshold.words()));
                Stream.concat(Stream.of(threshold), Stream.ofNullable(threshold.upper()))
                        .forEach(end -> lines.add(line(
                                status, axis.plot(i -> Optional.of(end.bound(whole(track, results.get(i))))))));
            });
            trends(track, status).forEach(trend -> {
                limits.add(new Chart.Limit(status.label(), trend.words()));
                // An anomaly's band is drawn as each result recorded it.
                if (trend instanceof Trend.Anomaly) {
                    return;
                }
                if (trend.direction() != Trend.Direction.RISES) {
                    lines.add(line(
                            status, axis.plot(i -> expected(track, trend, i).map(Range::low))));
                }
                if (trend.direction() != Trend.Direction.FALLS) {
                    lines.add(line(
                            status, axis.plot(i -> expected(track, trend, i).map(Range::high))));
                }
            });
        }
        ZoneId zone = job.monitoring().zone().normalized();
        Metrics data = new Metrics()
                .put("unit", Metric.of(Spelling.fold(axis.unit.name())))
                // Browsers accept named time zones, but not fixed offsets.
                .put("zone", Metric.of(zone instanceof ZoneOffset ? "UTC" : zone.getId()))
                .put("offset", zone instanceof ZoneOffset offset ? offset.getTotalSeconds() : 0)
                .put("times", each(result -> Metric.of(BigDecimal.valueOf(result.epoch(), 3))))
                .put("values", axis.plot(i -> track.in(results.get(i))))
                .put("statuses", each(result -> Metric.of(status(track, result).label())))
                .put(
                        "labels",
                        each(result ->
                                Metric.of(TimeText.of(result, job.monitoring().zone()) + ": " + axis.show(result))))
                .put("links", each(result -> Metric.of(link(track, result))))
                .put("limits", new Metric.Series(lines));
        if (drawn().stream().anyMatch(result -> band(track, result).isPresent())) {
            data.put("low", axis.plot(i -> band(track, results.get(i)).map(Range::low)))
                    .put("high", axis.plot(i -> band(track, results.get(i)).map(Range::high)));
        }
        return new Chart(
                track.owner(),
                track.metric(),
                axis.show(results.get(results.size() - 1)),
                limits,
                MetricJson.text(data));
    }

    private Metric each(Function<Result, Metric> point) {
        return new Metric.Series(drawn().stream().map(point).toList());
    }

    private static Metric line(Status status, Metric values) {
        return new Metrics().put("status", Metric.of(status.label())).put("values", values);
    }

    private String link(MetricSeries track, Result result) {
        String page = links.apply(result);
        return page.isEmpty() || track.kind() == MetricSeries.Kind.SOURCE
                ? page
                : page + "#" + Endpoint.encoded(RunView.anchor(track.owner()));
    }

    private static Optional<Range> band(MetricSeries track, Result result) {
        return verdict(track, result).map(verdict -> verdict.expected().get(track.metric()));
    }

    private Optional<Range> expected(MetricSeries track, Trend trend, int index) {
        Result result = results.get(index);
        List<Timeline.Entry<Result>> earlier = IntStream.iterate(
                        index - 1, i -> i >= Math.max(0, index - LOOK_BACK), i -> i - 1)
                .mapToObj(results::get)
                .filter(other -> (other.window() == null) == (result.window() == null))
                .map(other -> new Timeline.Entry<>(other.epoch(), other, false))
                .toList();
        return track.in(result)
                .flatMap(value -> trend.expected(
                        value, new Timeline<>(result.epoch(), job.monitoring().zone(), earlier).map(track::in)));
    }

    /** Returns the status of the metric's source or measure, or else ERROR for a run in error and PASS otherwise. */
    private static Status status(MetricSeries track, Result result) {
        return verdict(track, result)
                .map(Verdict::status)
                .orElse(result.status() == Status.ERROR ? Status.ERROR : Status.PASS);
    }

    private static Optional<Verdict> verdict(MetricSeries track, Result result) {
        return track.kind() == MetricSeries.Kind.SOURCE
                ? result.source(track.owner()).map(SourceResult::verdict)
                : result.measure(track.owner()).map(MeasureResult::verdict);
    }

    /** Returns the denominator for the metric's percentage. */
    private static long whole(MetricSeries track, Result result) {
        if (track.kind() == MetricSeries.Kind.SOURCE) {
            return result.source(track.owner())
                    .map(source -> source.counts().records())
                    .orElse(0L);
        }
        return track.metric().equals(Thresholds.FRACTION)
                ? 1
                : track.metricsIn(result).count("total");
    }

    /** Converts a metric's values to the unit of its chart. */
    private final class Axis {
        final MetricSeries track;
        final Threshold.Unit unit;

        Axis(MetricSeries track, Threshold.Unit unit) {
            this.track = track;
            this.unit = unit;
        }

        Metric plot(IntFunction<Optional<BigDecimal>> values) {
            return new Metric.Series(IntStream.range(first, results.size())
                    .mapToObj(i -> values.apply(i)
                            .map(value -> Metric.of(
                                    unit == Threshold.Unit.PERCENT
                                            ? value.multiply(HUNDRED).doubleValue() / whole(track, results.get(i))
                                            : value.doubleValue()))
                            .orElse(Metric.UNDEFINED))
                    .toList());
        }

        String show(Result result) {
            long whole = whole(track, result);
            return track.in(result)
                    .map(value -> unit != Threshold.Unit.PERCENT || whole == 0
                            ? track.show(value)
                            : Words.percent(value, whole, List.of(BigDecimal.ZERO, HUNDRED))
                                    + (whole == 1 ? "" : " (" + track.show(value) + ")"))
                    .orElse("no value");
        }
    }
}
