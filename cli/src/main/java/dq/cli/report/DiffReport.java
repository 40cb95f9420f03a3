package dq.cli.report;

import static java.util.stream.Collectors.joining;

import dq.cli.terminal.AnsiStyle;
import dq.io.Address;
import dq.result.MeasureResult;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.SourceResult;
import dq.result.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Formats the result of {@code dq diff}: what was compared, the verdict, and then each cause.
 *
 * @param badRecords the folder where all rows that differ were saved, or null
 */
public record DiffReport(
        AnsiStyle style, int width, @Nullable Address badRecords) {
    /** Returns the report. The labels are the two addresses. */
    public String of(Result result, List<String> labels, boolean keyGiven, Duration took) {
        MeasureResult accuracy = result.measures().get(0);
        List<String> lines = new ArrayList<>();
        int longest = labels.stream().mapToInt(AnsiStyle::width).max().orElse(0);
        for (int i = 0; i < labels.size(); i++) {
            SourceResult side = result.sources().get(i);
            lines.add(style.dim(side.name()) + "  " + style.bold(labels.get(i))
                    + AnsiStyle.padding(labels.get(i), longest + 2)
                    + String.join(", ", ReportEntry.parts(side.counts())));
        }
        List<String> key = accuracy.metrics().texts("key");
        lines.add(style.dim("key") + "     "
                + (key.isEmpty() ? "none found, so whole rows are compared" : AnsiStyle.safe(String.join(", ", key)))
                + (keyGiven
                        ? ""
                        : style.dim(key.isEmpty() ? "  (--key names one)" : "  (found; --key names another)")));
        for (String side : List.of("source", "target")) {
            List<String> only = accuracy.metrics().texts(side + "OnlyColumns");
            if (!only.isEmpty()) {
                lines.add(style.dim("skipped") + " " + AnsiStyle.safe(String.join(", ", only))
                        + style.dim("  (only in the " + side + ")"));
            }
        }
        lines.add("");
        String details = accuracy.summary().details().stream()
                .map(detail -> detail.replaceFirst("(?s) \\(.*", ""))
                .collect(joining(" · "));
        lines.add(style.status(result.status(), TextReport.label(result.status())) + "  "
                + style.bold(accuracy.summary().headline()) + (details.isEmpty() ? "" : "  " + details));
        if (!accuracy.causes().isEmpty()) {
            lines.add("");
            lines.addAll(new CauseLines(style, width).of(accuracy.causes()));
        }
        // What the causes do not cover, such as malformed lines, is explained as dq measure would.
        TextReport plain = new TextReport(style, width, badRecords);
        ReportEntry.of(result).stream()
                .filter(entry -> entry.status() != Status.PASS && entry.causes().isEmpty())
                .forEach(entry -> {
                    lines.add("");
                    lines.addAll(plain.explanation(entry));
                });
        String saved = accuracy.causes().isEmpty()
                ? ""
                : badRecords == null
                        ? "--bad-records DIR saves the rows that differ · "
                        : "the rows that differ are in " + badRecords + "/ · ";
        lines.addAll(List.of(
                "", style.dim(saved + String.format(Locale.ROOT, "compared in %.1f s", took.toMillis() / 1000.0))));
        return String.join("\n", lines) + "\n";
    }
}
