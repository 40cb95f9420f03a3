package dq.web;

import static java.util.stream.Collectors.joining;

import dq.Words;
import dq.http.Endpoint;
import dq.profile.Histogram;
import dq.result.BadRecord;
import dq.result.Cause;
import dq.result.MeasureResult;
import dq.result.ReportEntry;
import dq.result.Result;
import dq.result.Status;
import dq.result.TimeText;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One result, as the report and the dashboard show it.
 *
 * @param note an extra remark for the reader, or ""
 */
record RunView(
        String job,
        String anchor,
        String labels,
        String status,
        String tally,
        String when,
        String note,
        List<String> sources,
        List<String> warnings,
        List<Part> parts,
        List<Chart> charts,
        List<HistogramView> histograms,
        List<String> columnNotes) {
    /** What a report shows besides the result itself. */
    record Extras(String note, List<Chart> charts, List<Histogram> histograms, List<String> columnNotes) {
        static final Extras NONE = new Extras("", List.of(), List.of(), List.of());
    }

    /** The page's section for a measure, or for a source that did not pass. */
    record Part(
            String name,
            String anchor,
            String type,
            String labels,
            String status,
            String summary,
            List<String> reasons,
            List<Cause> causes,
            List<FindingView> findings,
            List<MetricTable.Pair> metrics,
            List<MetricTable> grids,
            @Nullable RecordList records) {

        boolean hasCauses() {
            return !causes.isEmpty();
        }

        String link() {
            return "#" + Endpoint.encoded(anchor);
        }
    }

    /** Builds the view. Its anchors start with the prefix, which tells the jobs on one page apart. */
    static RunView of(Result result, String prefix, ZoneId zone, RecordDownload.Links links, Extras extras) {
        List<ReportEntry> findings = ReportEntry.of(result).stream()
                .sorted(Comparator.comparing(ReportEntry::status).reversed())
                .toList();
        return new RunView(
                result.job(),
                prefix + "top",
                result.labels().line(),
                result.status().label(),
                tally(findings.stream().map(finding -> Optional.of(finding.status()))),
                TimeText.of(result, zone)
                        + (result.span().isPresent()
                                ? " · measured " + TimeText.local(result.time().toEpochMilli(), zone)
                                : ""),
                extras.note(),
                result.sources().stream()
                        .map(source -> source.name() + " " + String.join(", ", ReportEntry.parts(source.counts())))
                        .toList(),
                result.warnings(),
                findings.stream()
                        .map(finding -> part(finding, prefix, links, result.measure(finding.name())))
                        .toList(),
                extras.charts(),
                extras.histograms().stream().map(HistogramView::of).toList(),
                extras.columnNotes());
    }

    /** Counts statuses, as in "1 failed, 2 passed". An empty status stands for a job without results. */
    static String tally(Stream<Optional<Status>> statuses) {
        return statuses
                .sorted(Comparator.comparing(
                        status -> status.orElse(null), Comparator.nullsLast(Comparator.<Status>reverseOrder())))
                .map(status -> status.map(RunView::past).orElse("without a recent result"))
                .collect(Collectors.groupingBy(words -> words, LinkedHashMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> Words.number(count.getValue()) + " " + count.getKey())
                .collect(joining(", "));
    }

    private static String past(Status status) {
        return status == Status.ERROR ? "in error" : status.label() + "ed";
    }

    /** Returns the HTML anchor of a measure's section. */
    static String anchor(String measure) {
        return "measure-" + measure;
    }

    private static Part part(
            ReportEntry finding, String prefix, RecordDownload.Links links, Optional<MeasureResult> measure) {
        return new Part(
                finding.name(),
                prefix + anchor(finding.name()),
                measure.map(MeasureResult::type)
                        .filter(type -> !type.equals(finding.name()))
                        .orElse(""),
                finding.labels().line(),
                finding.status().label(),
                finding.summary().line(),
                finding.verdict().reasons().stream().flatMap(String::lines).toList(),
                finding.causes(),
                measure.map(FindingView::allOf).orElse(List.of()),
                measure.map(MetricTable::pairs).orElse(List.of()),
                measure.map(MetricTable::allOf).orElse(List.of()),
                RecordList.of(
                                finding.samples(),
                                measure.isPresent()
                                        ? finding.name()
                                        : finding.name().substring("source ".length()) + "." + BadRecord.MALFORMED,
                                links)
                        .orElse(null));
    }

    boolean hasCharts() {
        return !charts.isEmpty();
    }

    boolean hasHistograms() {
        return !histograms.isEmpty();
    }
}
