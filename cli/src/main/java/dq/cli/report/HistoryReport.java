package dq.cli.report;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.result.MetricSeries;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.TimeText;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Formats a job's results as text: a sparkline for each source and measure, then a line for each run.
 *
 * @param chosen the metrics to draw; if empty, each measure's main metrics and those with a threshold
 * @param underThreshold whether the rule file has a threshold on a metric
 */
public record HistoryReport(
        AnsiStyle style, int width, ZoneId zone, List<String> chosen, Predicate<MetricSeries> underThreshold) {
    private static final int MAX_SPARKLINE = 40;

    /** Formats the results, which must be ordered oldest first and must not be empty. */
    public String of(List<Result> results) {
        Result latest = results.get(results.size() - 1);
        List<String> lines = new ArrayList<>(List.of(
                style.bold(latest.job()) + "  " + Words.count(results.size(), "result") + " · times in "
                        + TimeText.label(zone),
                ""));
        List<String> sparklines =
                sparklines(results.subList(Math.max(0, results.size() - MAX_SPARKLINE), results.size()));
        sparklines.forEach(line -> lines.add(AnsiStyle.cut(line.stripTrailing(), width)));
        if (!sparklines.isEmpty()) {
            lines.add("");
        }
        List<String> rows = TextTable.aligned(
                results.stream()
                        .map(result -> List.of(TimeText.local(result.epoch(), zone), rows(result)))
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
            String rest =
                    AnsiStyle.cut(rows.get(i) + "  " + AnsiStyle.safe(ReportEntry.worstReason(result)), width - labels);
            lines.add(style.status(result.status(), label) + AnsiStyle.padding(label, labels) + rest.stripTrailing());
        }
        return String.join("\n", lines) + "\n";
    }

    private static String rows(Result result) {
        return result.sources().isEmpty()
                ? ""
                : Words.count(result.sources().get(0).counts().rows(), "row");
    }

    private List<String> sparklines(List<Result> results) {
        List<MetricSeries> all = MetricSeries.allIn(results);
        for (String metric : chosen) {
            if (all.stream().noneMatch(series -> series.metric().equalsIgnoreCase(metric))) {
                throw new UsageException("No result has the metric " + Words.quoted(metric)
                        + Spelling.hint(
                                metric,
                                all.stream()
                                        .map(MetricSeries::metric)
                                        .distinct()
                                        .toList()));
            }
        }
        // Without a rule file, the stored reasons tell which metrics have a threshold.
        Predicate<MetricSeries> watched = underThreshold.or(series -> results.stream()
                .flatMap(result -> result.measure(series.owner()).stream())
                .anyMatch(measure -> series.kind() == MetricSeries.Kind.MEASURE
                        && measure.verdict().isAbout(series.metric())));
        return TextTable.aligned(
                all.stream()
                        .filter(series -> chosen.isEmpty()
                                ? series.main() || watched.test(series)
                                : chosen.stream().anyMatch(series.metric()::equalsIgnoreCase))
                        .map(series ->
                                row(series, results.stream().map(series::in).toList()))
                        .toList(),
                "lllrl");
    }

    private static List<String> row(MetricSeries series, List<Optional<BigDecimal>> values) {
        List<BigDecimal> known = values.stream().flatMap(Optional::stream).toList();
        BigDecimal least = Collections.min(known);
        BigDecimal greatest = Collections.max(known);
        // Start the scale at 0, so that a small change looks small.
        double floor = Math.min(0, least.doubleValue());
        double height = greatest.doubleValue() - floor;
        return List.of(
                series.owner(),
                series.metric(),
                TextTable.sparkline(values.stream()
                        .mapToDouble(value -> value.map(one -> height == 0 ? 0 : (one.doubleValue() - floor) / height)
                                .orElse(Double.NaN))),
                values.get(values.size() - 1).map(series::show).orElse("-"),
                least.compareTo(greatest) == 0 ? "" : "(" + series.show(least) + " to " + series.show(greatest) + ")");
    }
}
