package dq.cli;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.result.Finding;
import dq.result.Result;
import dq.result.Times;
import dq.result.Track;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A job's results for people: a sparkline for each source and measure, then a line for each run.
 *
 * @param chosen the metrics to draw; without any, each measure's main ones and those under a threshold
 * @param underThreshold whether the rule file has a threshold on a metric
 */
record HistoryReport(Paint paint, int width, ZoneId zone, List<String> chosen, Predicate<Track> underThreshold) {
    private static final int LONGEST_SPARKLINE = 40;

    /** The results are the oldest first, and at least one. */
    String of(List<Result> results) {
        Result latest = results.get(results.size() - 1);
        List<String> lines = new ArrayList<>(List.of(
                paint.bold(latest.job()) + "  " + Words.count(results.size(), "result") + " · times in "
                        + Times.label(zone),
                ""));
        List<String> sparklines =
                sparklines(results.subList(Math.max(0, results.size() - LONGEST_SPARKLINE), results.size()));
        sparklines.forEach(line -> lines.add(Paint.cut(line.stripTrailing(), width)));
        if (!sparklines.isEmpty()) {
            lines.add("");
        }
        List<String> rows = Columns.aligned(
                results.stream()
                        .map(result -> List.of(Times.local(result.epoch(), zone), rows(result)))
                        .toList(),
                "lr");
        int labels = results.stream()
                        .mapToInt(result -> result.status().label().length())
                        .max()
                        .orElseThrow()
                + 2;
        for (int i = 0; i < results.size(); i++) {
            Result result = results.get(i);
            String label = TextReport.label(result.status());
            String rest = Paint.cut(rows.get(i) + "  " + Paint.safe(Finding.worstReason(result)), width - labels);
            lines.add(paint.status(result.status(), label) + Paint.padding(label, labels) + rest.stripTrailing());
        }
        return String.join("\n", lines) + "\n";
    }

    private static String rows(Result result) {
        return result.sources().isEmpty()
                ? ""
                : Words.count(result.sources().get(0).counts().rows(), "row");
    }

    private List<String> sparklines(List<Result> results) {
        List<Track> all = Track.allIn(results);
        for (String metric : chosen) {
            if (all.stream().noneMatch(track -> track.metric().equalsIgnoreCase(metric))) {
                throw new UsageException("No result has the metric " + Words.quoted(metric)
                        + Spelling.hint(
                                metric,
                                all.stream().map(Track::metric).distinct().toList()));
            }
        }
        // Without a rule file, the stored reasons tell which metrics have a threshold.
        Predicate<Track> watched = underThreshold.or(track -> results.stream()
                .flatMap(result -> result.measure(track.owner()).stream())
                .anyMatch(measure ->
                        track.kind() == Track.Kind.MEASURE && measure.verdict().isAbout(track.metric())));
        return Columns.aligned(
                all.stream()
                        .filter(track -> chosen.isEmpty()
                                ? track.main() || watched.test(track)
                                : chosen.stream().anyMatch(track.metric()::equalsIgnoreCase))
                        .map(track -> row(track, results.stream().map(track::in).toList()))
                        .toList(),
                "lllrl");
    }

    private static List<String> row(Track track, List<Optional<BigDecimal>> values) {
        List<BigDecimal> known = values.stream().flatMap(Optional::stream).toList();
        BigDecimal least = Collections.min(known);
        BigDecimal greatest = Collections.max(known);
        // From 0, so that a wobble looks like one.
        double floor = Math.min(0, least.doubleValue());
        double height = greatest.doubleValue() - floor;
        return List.of(
                track.owner(),
                track.metric(),
                Columns.sparkline(values.stream()
                        .mapToDouble(value -> value.map(one -> height == 0 ? 0 : (one.doubleValue() - floor) / height)
                                .orElse(Double.NaN))),
                values.get(values.size() - 1).map(track::show).orElse("-"),
                least.compareTo(greatest) == 0 ? "" : "(" + track.show(least) + " to " + track.show(greatest) + ")");
    }
}
