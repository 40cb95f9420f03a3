package dq.result;

import dq.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One entry in a report: either a measure, or a source that did not pass. Reports show both in the same way. */
public record ReportEntry(
        String name, Verdict verdict, Summary summary, Samples samples, List<Cause> causes, Labels labels) {
    public static List<ReportEntry> of(Result result) {
        return Stream.concat(
                        result.sources().stream()
                                .filter(source -> source.verdict().status() != Status.PASS)
                                .map(source -> of(source, result.labels())),
                        result.measures().stream()
                                .map(measure -> new ReportEntry(
                                        measure.name(),
                                        measure.verdict(),
                                        measure.summary(),
                                        measure.samples(),
                                        measure.causes(),
                                        measure.labels())))
                .toList();
    }

    private static ReportEntry of(SourceResult source, Labels job) {
        List<String> parts = parts(source.counts());
        Summary summary = Summary.of(String.join(", ", parts.size() > 1 ? parts.subList(1, parts.size()) : parts));
        return new ReportEntry(
                "source " + source.name(),
                source.verdict(),
                summary,
                source.samples(),
                List.of(),
                Labels.NONE.within(job));
    }

    /** Returns the row count as text, followed by each other count that is not zero. */
    public static List<String> parts(SourceResult.Counts counts) {
        List<String> parts = new ArrayList<>(List.of(Words.count(counts.rows(), "row")));
        if (counts.malformed() > 0) {
            parts.add(Words.number(counts.malformed()) + " malformed");
        }
        if (counts.late() > 0) {
            parts.add(Words.number(counts.late()) + " late");
        }
        if (counts.tombstones() > 0) {
            parts.add(Words.count(counts.tombstones(), "tombstone"));
        }
        return parts;
    }

    public Status status() {
        return verdict.status();
    }

    public String reasons() {
        return String.join("; ", verdict.reasons());
    }

    /** Returns the worst entry's first reason and how many more entries did not pass, or "" if all passed. */
    public static String worstReason(Result result) {
        List<ReportEntry> raised = of(result).stream()
                .filter(finding -> finding.status() != Status.PASS)
                .sorted(Comparator.comparing(ReportEntry::status).reversed())
                .toList();
        return raised.stream()
                .findFirst()
                .map(worst -> worst.name() + ": "
                        + worst.verdict().reasons().stream()
                                .flatMap(String::lines)
                                .findFirst()
                                .orElse("") + (raised.size() > 1 ? " (and " + (raised.size() - 1) + " more)" : ""))
                .orElse("");
    }
}
