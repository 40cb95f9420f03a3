package dq.web;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.result.MeasureResult;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.MetricSeries;
import dq.result.Metrics;
import dq.value.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A table of metrics.
 *
 * @param more a phrase such as "3 more rows" if some are left out, or ""
 */
record MetricTable(String caption, List<String> head, List<Row> rows, String more) {
    private static final int MAX_ROWS = 100;

    /** The counts that a table of groups also shows as percentages of the group's rows. */
    private static final String SHARES = "bad|changed|missing|extra|nullKeys";

    private static final int MAX_VALUE_LENGTH = 200;

    /** A table row. Its status is "" in tables whose rows have no status. */
    record Row(String status, List<Pair> cells) {}

    /** A metric's name and its value formatted for display. */
    record Pair(String name, String value, boolean number) {}

    /** Returns the measure's metrics that do not appear in any of its tables. */
    static List<Pair> pairs(MeasureResult measure) {
        Metrics loose = new Metrics();
        measure.metrics().entries().forEach((name, metric) -> {
            if (rowsOf(metric).isEmpty() && !isDrawn(measure, name)) {
                loose.put(name, metric);
            }
        });
        // Leave out nested zero counts. One for every healthy column would hide the few that matter.
        return loose.paths().stream()
                .filter(path -> loose.entries().containsKey(path)
                        || measure.type().equals("sql")
                        || loose.number(path)
                                .filter(count -> count.signum() == 0)
                                .isEmpty())
                .map(path -> pair(measure, path, loose.find(path).orElse(Metric.UNDEFINED)))
                .toList();
    }

    /** Returns a table of the measure's groups, worst first, and a table for each metric that has rows. */
    static List<MetricTable> allOf(MeasureResult measure) {
        List<MetricTable> grids = new ArrayList<>();
        List<MeasureResult.Group> groups = measure.groups().stream()
                .sorted(Comparator.comparing(
                                (MeasureResult.Group group) -> group.verdict().status())
                        .reversed())
                .toList();
        if (!groups.isEmpty()) {
            grids.add(of(
                    measure,
                    "Groups",
                    groups.stream().map(MetricTable::row).toList(),
                    i -> groups.get(i).verdict().status().label()));
        }
        measure.metrics().entries().forEach((name, metric) -> {
            List<Metrics> rows = rowsOf(metric);
            if (!rows.isEmpty() && !isDrawn(measure, name)) {
                grids.add(of(measure, name, rows, i -> ""));
            }
        });
        return grids;
    }

    /** Returns whether a {@link FindingView} or the summary already shows the metric. */
    private static boolean isDrawn(MeasureResult measure, String metric) {
        return measure.type().equals("drift") && !metric.matches("total|drifted");
    }

    private static Metrics row(MeasureResult.Group group) {
        Metrics row = new Metrics().put("group", Metric.of(group.label()));
        group.metrics().entries().forEach((name, metric) -> {
            if (!(metric instanceof Metrics || metric instanceof Metric.Series)) {
                long total = group.metrics().count("total");
                boolean share = metric instanceof Metric.Amount
                        && total > 0
                        && name.matches(SHARES)
                        && group.metrics().entries().containsKey("bad");
                row.put(
                        name,
                        share
                                ? Metric.of(Words.number(group.metrics().count(name)) + " ("
                                        + Words.percent(group.metrics().count(name), total) + ")")
                                : metric);
            }
        });
        return row;
    }

    /** Returns a query's rows or a profile's columns as table rows. Any other metric has none. */
    private static List<Metrics> rowsOf(Metric metric) {
        List<Metrics> rows = new ArrayList<>();
        if (metric instanceof Metric.Series series && series.items().stream().allMatch(Metrics.class::isInstance)) {
            series.items().forEach(item -> rows.add((Metrics) item));
        } else if (metric instanceof Metrics members
                && members.entries().values().stream().allMatch(Metrics.class::isInstance)) {
            members.entries().keySet().forEach(name -> {
                Metrics row = new Metrics().put("", Metric.of(name));
                members.nested(name).entries().forEach(row::put);
                rows.add(row);
            });
        }
        return rows;
    }

    private static MetricTable of(
            MeasureResult measure, String caption, List<Metrics> all, IntFunction<String> statuses) {
        List<Metrics> shown = all.subList(0, Math.min(all.size(), MAX_ROWS));
        List<String> head = shown.stream()
                .flatMap(row -> row.entries().keySet().stream())
                .distinct()
                // Put a profile's top values last, because they are wide enough to hide the columns after them.
                .sorted(Comparator.comparing(name -> measure.type().equals("profiling") && name.matches("top|rare")))
                .toList();
        return new MetricTable(
                caption,
                head,
                IntStream.range(0, shown.size())
                        .mapToObj(i -> new Row(
                                statuses.apply(i),
                                head.stream()
                                        .map(name -> pair(
                                                measure,
                                                name,
                                                shown.get(i).entries().getOrDefault(name, Metric.UNDEFINED)))
                                        .toList()))
                        .toList(),
                all.size() > MAX_ROWS ? Words.count(all.size() - MAX_ROWS, "more row") : "");
    }

    private static Pair pair(MeasureResult measure, String name, Metric metric) {
        return new Pair(
                name,
                metric instanceof Metric.Amount amount && MetricSeries.isDuration(measure.type(), name)
                        ? Durations.roughly(amount.value().longValue())
                        : Words.shortened(show(metric), MAX_VALUE_LENGTH),
                metric instanceof Metric.Amount);
    }

    private static String show(Metric metric) {
        if (metric instanceof Metric.Amount amount) {
            return Words.amount(amount.value());
        }
        if (metric instanceof Metric.Series series) {
            return series.items().stream().map(MetricTable::show).collect(joining(" · "));
        }
        if (metric instanceof Metrics top && top.entries().keySet().equals(Set.of("value", "count"))) {
            return top.find("value").map(MetricTable::show).orElse("") + " ×" + Words.number(top.count("count"));
        }
        return metric instanceof Metric.Text text
                ? text.value()
                : metric instanceof Metric.Undefined ? "–" : MetricJson.text(metric);
    }
}
