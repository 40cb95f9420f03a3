package dq.cli.report;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.cli.terminal.AnsiStyle;
import dq.io.Address;
import dq.result.Cause;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Formats a result as text: a line per measure, then reasons and sample records for those that did not pass.
 *
 * @param badRecords the folder where all bad records were saved, or null
 */
public record TextReport(
        AnsiStyle style, int width, @Nullable Address badRecords) {
    public String of(Result result, Duration took) {
        return section(result) + "\n" + closing(style, List.of(result), took);
    }

    /** Returns the lines about one result, without the closing count. */
    public String section(Result result) {
        List<ReportEntry> findings = ReportEntry.of(result);
        List<String> lines = new ArrayList<>(List.of((style.bold(result.job()) + "  " + AnsiStyle.safe(sources(result))
                        + (result.slice() == null ? "" : " · " + result.slice()))
                .strip()));
        if (!result.labels().line().isEmpty()) {
            lines.add(style.dim(result.labels().line()));
        }
        if (!findings.isEmpty()) {
            lines.add("");
        }
        lines.addAll(table(findings));
        for (ReportEntry finding : findings) {
            if (finding.status() != Status.PASS) {
                lines.add("");
                lines.addAll(explanation(finding));
            } else if (finding.samples().isPreview() || !finding.causes().isEmpty()) {
                lines.addAll(List.of("", AnsiStyle.safe(finding.name()) + ":"));
                lines.addAll(explanation(finding));
            }
        }
        return String.join("\n", lines) + "\n";
    }

    /** Returns the last line, as in "3 jobs: 1 failed, 8 passed in 0.9 s". */
    public static String closing(AnsiStyle style, List<Result> results, Duration took) {
        long jobs = results.stream().map(Result::job).distinct().count();
        return (jobs > 1 ? Words.count(jobs, "job") + ": " : "")
                + tally(style, results)
                + String.format(Locale.ROOT, " in %.1f s\n", took.toMillis() / 1000.0);
    }

    /** Describes each source's counts. It omits the name of a sole source that has the same name as the job. */
    static String sources(Result result) {
        return result.sources().stream()
                .map(source ->
                        (result.sources().size() == 1 && source.name().equals(result.job()) ? "" : source.name() + " ")
                                + String.join(", ", ReportEntry.parts(source.counts())))
                .collect(joining(" · "));
    }

    /** Returns a status's label. All but "pass" are in capitals, so that they stand out even without colour. */
    public static String label(Status status) {
        return status == Status.PASS ? status.label() : status.name();
    }

    private List<String> table(List<ReportEntry> findings) {
        int labels = widest(findings.stream().map(finding -> label(finding.status()))) + 2;
        int names = widest(findings.stream().map(ReportEntry::name)) + 3;
        int headlines =
                widest(findings.stream().map(finding -> finding.summary().headline())) + 3;
        List<String> lines = new ArrayList<>();
        for (ReportEntry finding : findings) {
            String label = label(finding.status());
            String headline = finding.summary().headline();
            String details = String.join(" · ", finding.summary().details());
            int room = width - labels - names - headlines;
            // If the details do not fit, those of a problem move to their own line and the others are truncated.
            boolean below = finding.status() != Status.PASS && AnsiStyle.width(details) > room;
            if (!below) {
                details = room < 2 ? "" : AnsiStyle.cut(AnsiStyle.safe(details), room);
            }
            lines.add(style.status(finding.status(), label)
                    + AnsiStyle.padding(label, labels)
                    + AnsiStyle.safe(finding.name())
                    + AnsiStyle.padding(finding.name(), names)
                    + AnsiStyle.safe(headline)
                    + (details.isEmpty()
                            ? ""
                            : (below ? "\n" + " ".repeat(labels + names) : AnsiStyle.padding(headline, headlines))
                                    + (finding.status() == Status.PASS
                                            ? style.dim(details)
                                            : AnsiStyle.safe(details))));
        }
        return lines;
    }

    private static int widest(Stream<String> texts) {
        return texts.mapToInt(AnsiStyle::width).max().orElse(0);
    }

    List<String> explanation(ReportEntry finding) {
        List<String> lines = new ArrayList<>();
        for (String reason : finding.verdict().reasons()) {
            lines.add(style.status(finding.status(), finding.name() + ":") + " " + AnsiStyle.safe(reason));
        }
        if (finding.status() != Status.PASS && !finding.labels().line().isEmpty()) {
            lines.add("  " + style.dim(finding.labels().line()));
        }
        List<Cause> causes =
                finding.causes().stream().filter(Cause::isInformative).toList();
        lines.addAll(new CauseLines(style, width).of(causes));
        String saved = badRecords == null ? "--bad-records DIR saves them all" : "all are in " + badRecords + "/";
        if (!causes.isEmpty()) {
            // If each cause has its example, further samples would add nothing.
            if (causes.stream().noneMatch(cause -> cause.example().isEmpty())) {
                lines.add("  " + style.dim(saved));
                return lines;
            }
            lines.add("");
        }
        finding.samples().lines().forEach(line -> lines.add("  " + AnsiStyle.safe(line)));
        long more = finding.samples().total() - finding.samples().lines().size();
        if (more > 0) {
            lines.add("  " + style.dim("… " + Words.number(more) + " more; " + saved));
        }
        return lines;
    }

    static String tally(AnsiStyle style, List<Result> results) {
        List<ReportEntry> findings = results.stream()
                .flatMap(result -> ReportEntry.of(result).stream())
                .toList();
        List<String> parts = new ArrayList<>();
        for (Status status : List.of(Status.ERROR, Status.FAIL, Status.WARN, Status.PASS)) {
            long count = findings.stream()
                    .filter(finding -> finding.status() == status)
                    .count();
            if (count > 0) {
                parts.add(style.status(
                        status,
                        switch (status) {
                            case ERROR -> Words.count(count, "error");
                            case FAIL -> count + " failed";
                            case WARN -> count + " warned";
                            case PASS -> count + " passed";
                        }));
            }
        }
        return parts.isEmpty() ? "nothing measured" : String.join(", ", parts);
    }
}
