package dq.cli.report;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.profile.Histogram;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Formats a profile as text, with one line per column, or two on a narrow screen. */
public record ProfileReport(AnsiStyle style, int width) {
    private static final int MAX_NAME_LENGTH = 28;
    private static final int LEAST_ROOM = 36;
    private static final int TOP_SHOWN = 3;

    public String of(Result result, List<Histogram> histograms) {
        Metrics metrics = result.measures().get(0).metrics();
        Metrics columns = metrics.nested("columns");
        List<String> lines = new ArrayList<>(List.of(style.bold(result.job()) + "  "
                + String.join(", ", ReportEntry.parts(result.sources().get(0).counts())) + " · "
                + Words.count(columns.entries().size(), "column")));
        if (!columns.entries().isEmpty()) {
            lines.add("");
            lines.addAll(table(columns, metrics.count("total"), histograms));
        }
        for (ReportEntry finding : ReportEntry.of(result)) {
            if (finding.status() != Status.PASS) {
                lines.add("");
                finding.verdict().reasons().forEach(reason -> lines.add(style.status(finding.status(), reason)));
                finding.samples().lines().forEach(sample -> lines.add("  " + AnsiStyle.safe(sample)));
            }
        }
        return String.join("\n", lines) + "\n";
    }

    private List<String> table(Metrics columns, long total, List<Histogram> histograms) {
        Map<String, String> sparklines = new HashMap<>();
        histograms.forEach(histogram -> sparklines.put(histogram.column(), sparkline(histogram)));
        // Below an array, a field has a value for each element and not for each record.
        Map<String, Long> sizes = new HashMap<>();
        histograms.forEach(histogram -> sizes.put(histogram.column(), histogram.rows()));
        List<List<String>> rows = new ArrayList<>();
        List<String> values = new ArrayList<>();
        rows.add(List.of("column", "type", "nulls", "distinct", "histogram"));
        for (String name : columns.entries().keySet()) {
            Metrics column = columns.nested(name);
            long nulls = column.count("nulls");
            rows.add(List.of(
                    width == Integer.MAX_VALUE ? name : AnsiStyle.cut(AnsiStyle.safe(name), MAX_NAME_LENGTH),
                    column.text("type").orElse("-"),
                    nulls == 0
                            ? "0"
                            : Words.number(nulls) + " ("
                                    + Words.percent(nulls, sizes.getOrDefault(name, Math.max(nulls, total))) + ")",
                    Words.number(column.count("distinct")),
                    sparklines.getOrDefault(name, "")));
            values.add(values(column));
        }
        List<String> aligned = TextTable.aligned(rows, "llrrl");
        int room = width - AnsiStyle.width(aligned.get(0)) - 2;
        List<String> lines = new ArrayList<>();
        lines.add(style.dim(
                room < LEAST_ROOM ? aligned.get(0).stripTrailing() : aligned.get(0) + "  range · top values"));
        for (int i = 0; i < values.size(); i++) {
            String own = AnsiStyle.safe(values.get(i));
            if (room >= LEAST_ROOM || own.isEmpty()) {
                lines.add((aligned.get(i + 1) + "  " + AnsiStyle.cut(own, Math.max(0, room))).stripTrailing());
            } else {
                lines.add(aligned.get(i + 1).stripTrailing());
                lines.add("  " + style.dim(AnsiStyle.cut(own, width - 2)));
            }
        }
        return lines;
    }

    private static String sparkline(Histogram histogram) {
        long most =
                histogram.bars().stream().mapToLong(Histogram.Bar::count).max().orElse(0);
        return most == 1 && histogram.scale() == Histogram.Scale.VALUES
                ? ""
                : TextTable.sparkline(histogram.bars().stream()
                        .mapToDouble(bar -> bar.count() == 0 ? Double.NaN : bar.count() / (double) most));
    }

    private static String counted(Metrics value) {
        return Words.bare(value.text("value").orElse(null)) + " ×" + Words.number(value.count("count"));
    }

    /** Describes a column's range and repeated values, or gives an example value if it has neither. */
    private static String values(Metrics column) {
        if (column.text("type").orElse("").matches("object|array")) {
            return "";
        }
        List<String> parts = new ArrayList<>();
        boolean text = column.text("type").orElse("string").equals("string");
        if (!text && !Metric.UNDEFINED.equals(column.entries().get("min"))) {
            parts.add(column.entries().get("min") + " to " + column.entries().get("max"));
        }
        List<Metrics> top = column.series("top");
        top.stream()
                .filter(value -> value.count("count") > 1)
                .limit(TOP_SHOWN)
                .forEach(value -> parts.add(counted(value)));
        // The rarest values are known if the profile lists them, or if the top values are all that there are.
        List<Metrics> rest = new ArrayList<>(Stream.concat(top.stream().skip(TOP_SHOWN), column.series("rare").stream())
                .toList());
        Collections.reverse(rest);
        if (!rest.isEmpty()
                && top.get(0).count("count") > 1
                && (column.count("distinct") == top.size()
                        || !column.series("rare").isEmpty())) {
            parts.add("rarest "
                    + rest.stream().limit(TOP_SHOWN).map(ProfileReport::counted).collect(joining(", ")));
        }
        if (parts.isEmpty() && !top.isEmpty()) {
            parts.add(
                    "each once, such as " + Words.bare(top.get(0).text("value").orElse(null)));
        }
        return String.join(" · ", parts);
    }
}
