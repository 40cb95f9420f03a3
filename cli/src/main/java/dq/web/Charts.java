package dq.web;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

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
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds charts of a job's metrics from its results. */
final class Charts {
    /** How many results before the first plotted one are searched for a previous value. */
    static final int LOOK_BACK = 60;

    private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

    /** The colours of the groups' lines. They are readable in both colour schemes, and none is that of a status. */
    private static final List<String> COLOURS =
            List.of("#3b82f6", "#14a3a3", "#a3a32b", "#8a7bd8", "#a9795b", "#d470b8", "#5fae5f", "#8a94a3");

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

    /** Returns the chart of a metric, and then one of its groups if its measure has {@code by}. */
    Stream<Chart> of(MetricSeries track) {
        // A percentage threshold is a straight line only if the chart shows percentages.
        boolean shares = Stream.of(Status.WARN, Status.FAIL)
                .flatMap(status -> fixed(track, status))
                .anyMatch(threshold -> threshold.unit() == Threshold.Unit.PERCENT);
        Threshold.Unit unit =
                shares ? Threshold.Unit.PERCENT : track.duration() ? Threshold.Unit.DURATION : Threshold.Unit.NUMBER;
        Axis whole = new Axis(track, unit, null);
        List<MeasureResult.Group> groups =
                drawn().stream().flatMap(result -> groupsIn(track, result)).toList();
        if (groups.isEmpty()) {
            return Stream.of(chart(whole, "", List.of()));
        }
        // The groups that were raised most often are drawn.
        Map<String, Long> raised = groups.stream()
                .collect(groupingBy(
                        MeasureResult.Group::label,
                        TreeMap::new,
                        Collectors.summingLong(group -> group.verdict().status() == Status.PASS ? 0 : 1)));
        List<Axis> lines = raised.keySet().stream()
                .sorted(Comparator.comparing(raised::get, Comparator.reverseOrder()))
                .limit(COLOURS.size())
                .sorted()
                .map(label -> new Axis(track, unit, label))
                .toList();
        String by =
                String.join(", ", groups.get(groups.size() - 1).by().entries().keySet())
                        + (raised.size() > lines.size()
                                ? " (" + lines.size() + " of " + Words.number(raised.size()) + ")"
                                : "");
        return Stream.of(chart(whole, "", List.of()), chart(whole, by, lines));
    }

    private static Stream<MeasureResult.Group> groupsIn(MetricSeries track, Result result) {
        return result.measure(track.owner()).filter(measure -> track.kind() == MetricSeries.Kind.MEASURE).stream()
                .flatMap(measure -> measure.groups().stream());
    }

    private Chart chart(Axis axis, String by, List<Axis> groups) {
        MetricSeries track = axis.track;
        List<Chart.Limit> limits = new ArrayList<>();
        List<Metric> lines = new ArrayList<>();
        for (Status status : List.of(Status.WARN, Status.FAIL)) {
            fixed(track, status).forEach(threshold -> {
                limits.add(new Chart.Limit(status.label(), threshold.words()));
                Stream.concat(Stream.of(threshold), Stream.ofNullable(threshold.upper()))
                        .forEach(end -> lines.add(line(
                                status, axis.plot(i -> Optional.of(end.bound(axis.whole(results.get(i))))))));
            });
            trends(track, status).forEach(trend -> {
                limits.add(new Chart.Limit(status.label(), trend.words()));
                // An anomaly's band is drawn as each result recorded it, and each group has a range of its own.
                if (trend instanceof Trend.Anomaly || !groups.isEmpty()) {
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
                .put(
                        "labels",
                        each(result ->
                                Metric.of(TimeText.of(result, job.monitoring().zone()) + ": "
                                        + (groups.isEmpty()
                                                ? axis.show(result)
                                                : groups.stream()
                                                        .map(group -> group.group + " " + group.show(result))
                                                        .collect(joining(" · "))))))
                .put("links", each(result -> Metric.of(link(track, result))))
                .put("limits", new Metric.Series(lines));
        axis.addTo(data);
        if (!groups.isEmpty()) {
            data.put(
                    "groups",
                    new Metric.Series(IntStream.range(0, groups.size())
                            .<Metric>mapToObj(i ->
                                    groups.get(i).addTo(new Metrics().put("colour", Metric.of(COLOURS.get(i)))))
                            .toList()));
        } else if (drawn().stream().anyMatch(result -> band(track, result).isPresent())) {
            data.put("low", axis.plot(i -> band(track, results.get(i)).map(Range::low)))
                    .put("high", axis.plot(i -> band(track, results.get(i)).map(Range::high)));
        }
        return new Chart(
                track.owner(),
                track.metric(),
                by,
                groups.isEmpty() ? axis.show(results.get(results.size() - 1)) : "",
                IntStream.range(0, groups.size())
                        .mapToObj(i -> new Chart.Line(String.valueOf(groups.get(i).group), COLOURS.get(i)))
                        .toList(),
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

    private static Optional<Verdict> verdict(MetricSeries track, Result result) {
        return track.kind() == MetricSeries.Kind.SOURCE
                ? result.source(track.owner()).map(SourceResult::verdict)
                : result.measure(track.owner()).map(MeasureResult::verdict);
    }

    /** One line of a chart: a metric of the whole or of one group, in the chart's unit. */
    private final class Axis {
        final MetricSeries track;
        final Threshold.Unit unit;
        final @Nullable String group;

        Axis(MetricSeries track, Threshold.Unit unit, @Nullable String group) {
            this.track = track;
            this.unit = unit;
            this.group = group;
        }

        private Optional<MeasureResult.Group> groupIn(Result result) {
            return groupsIn(track, result)
                    .filter(each -> each.label().equals(group))
                    .findAny();
        }

        private Metrics metrics(Result result) {
            return group == null
                    ? track.metricsIn(result)
                    : groupIn(result).map(MeasureResult.Group::metrics).orElseGet(Metrics::new);
        }

        private Optional<BigDecimal> value(Result result) {
            return metrics(result).number(track.metric());
        }

        /** Returns the denominator for the metric's percentage. */
        long whole(Result result) {
            if (track.kind() == MetricSeries.Kind.SOURCE) {
                return result.source(track.owner())
                        .map(source -> source.counts().records())
                        .orElse(0L);
            }
            return track.metric().equals(Thresholds.FRACTION)
                    ? 1
                    : metrics(result).count("total");
        }

        /** Returns the status of this metric alone. Fixed thresholds are today's, so that a point agrees with the lines. */
        private Status status(Result result) {
            Optional<Verdict> verdict =
                    group == null ? verdict(track, result) : groupIn(result).map(MeasureResult.Group::verdict);
            if (verdict.map(Verdict::status).orElse(group == null ? result.status() : Status.PASS) == Status.ERROR) {
                return Status.ERROR;
            }
            // What only the stored verdict knows is a trend, or the default for an empty source.
            boolean stored = verdict.filter(own -> own.isAbout(track.metric())).isPresent();
            return job.thresholdsOf(track)
                    .map(thresholds -> thresholds.statusOf(track.metric(), metrics(result), whole(result)))
                    .filter(fixed -> fixed != Status.PASS)
                    .orElseGet(() -> !stored
                            ? Status.PASS
                            : trends(track, Status.FAIL).findAny().isPresent()
                                    ? verdict.orElseThrow().status()
                                    : trends(track, Status.WARN).findAny().isPresent()
                                            ? Status.WARN
                                            : whole(result) == 0
                                                    ? verdict.orElseThrow().status()
                                                    : Status.PASS);
        }

        Metrics addTo(Metrics line) {
            return line.put("values", plot(i -> value(results.get(i))))
                    .put("statuses", each(result -> Metric.of(status(result).label())));
        }

        Metric plot(IntFunction<Optional<BigDecimal>> values) {
            return new Metric.Series(IntStream.range(first, results.size())
                    .mapToObj(i -> values.apply(i)
                            .map(value -> Metric.of(
                                    unit == Threshold.Unit.PERCENT
                                            ? value.multiply(HUNDRED).doubleValue() / whole(results.get(i))
                                            : value.doubleValue()))
                            .orElse(Metric.UNDEFINED))
                    .toList());
        }

        String show(Result result) {
            long whole = whole(result);
            return value(result)
                    .map(value -> unit != Threshold.Unit.PERCENT || whole == 0
                            ? track.show(value)
                            : Words.percent(value, whole, List.of(BigDecimal.ZERO, HUNDRED))
                                    + (whole == 1 ? "" : " (" + track.show(value) + ")"))
                    .orElse("no value");
        }
    }
}
