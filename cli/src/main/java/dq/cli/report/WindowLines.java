package dq.cli.report;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.io.Address;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Formats one line per window. A problem is explained only when its status changes, not in every later window. */
public final class WindowLines {
    private static final DateTimeFormatter START =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** On a screen narrower than this, today's date is left out to make room for the results. */
    private static final int WIDE = 110;

    private final AnsiStyle style;
    private final int width;
    private final TextReport report;
    private Map<String, Status> before = Map.of();

    public WindowLines(AnsiStyle style, int width, @Nullable Address badRecords) {
        this.style = style;
        this.width = width;
        report = new TextReport(style, width, badRecords);
    }

    public String of(Result result) {
        List<ReportEntry> findings = ReportEntry.of(result);
        String label = TextReport.label(result.status());
        long millis = Math.floorMod(result.epoch(), 1000);
        String when = result.window() == null
                ? "outside any window "
                : START.format(Instant.ofEpochMilli(result.epoch()))
                        + (millis == 0 ? "" : String.format(Locale.ROOT, ".%03d", millis));
        String today = LocalDate.ofInstant(result.time(), ZoneOffset.UTC) + " ";
        String head = AnsiStyle.padding(label, 6) + (width < WIDE ? when.replace(today, "") : when) + "  ";
        String body = AnsiStyle.cut(
                AnsiStyle.safe(body(result, findings)), Math.max(20, width - label.length() - head.length()));
        List<String> lines = new ArrayList<>(List.of(style.status(result.status(), label) + style.dim(head) + body));
        for (ReportEntry finding : findings) {
            if (finding.status() != Status.PASS
                    && (finding.status() != before.get(finding.name()) || result.window() == null)) {
                report.explanation(finding).forEach(line -> lines.add("      " + line));
            }
        }
        before = findings.stream().collect(Collectors.toMap(ReportEntry::name, ReportEntry::status, Status::worse));
        return String.join("\n", lines) + "\n";
    }

    /** Returns each source's row count, then the entries that did not pass, or the first entry if all passed. */
    private static String body(Result result, List<ReportEntry> findings) {
        List<ReportEntry> shown = findings.stream()
                .filter(finding -> finding.status() != Status.PASS)
                .toList();
        List<String> parts = new ArrayList<>();
        if (result.window() != null) {
            String rows = result.sources().stream()
                    .map(source -> Words.number(source.counts().rows()))
                    .collect(joining("/"));
            parts.add(rows + (rows.equals("1") ? " row" : " rows"));
        }
        (shown.isEmpty() ? findings.stream().limit(1) : shown.stream())
                .forEach(finding -> parts.add(finding.name() + " "
                        + finding.summary().headline()
                        + (finding.status() == Status.PASS
                                        || finding.summary().details().isEmpty()
                                ? ""
                                : ": "
                                        + finding.summary().details().stream()
                                                .filter(detail -> !detail.startsWith("0 "))
                                                .collect(joining(", ")))));
        return String.join(" · ", parts);
    }
}
