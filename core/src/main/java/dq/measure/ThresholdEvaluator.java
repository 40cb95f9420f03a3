package dq.measure;

import dq.Words;
import dq.result.MeasureResult;
import dq.result.Metric;
import dq.result.Metrics;
import dq.result.Status;
import dq.result.Summary;
import dq.result.Verdict;
import dq.result.mask.Mask;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks one measure's metrics against its thresholds, for the whole table and for each group. */
final class ThresholdEvaluator {
    private static final int GROUP_REASONS = 5;

    final Verdict verdict;
    final List<MeasureResult.Group> groups = new ArrayList<>();

    /** The groups that did not pass, with the worst first. Samples are taken from these. */
    final List<Group> raisedGroups = new ArrayList<>();

    /** The whole table's metrics as results show them. */
    final Metrics shown;

    private final Mask mask;

    private final MeasureConfig check;
    private final BoundMeasure bound;
    private final Metrics whole;

    ThresholdEvaluator(
            MeasureConfig check,
            BoundMeasure bound,
            Metrics whole,
            Map<Group, Metrics> byGroup,
            Status whenEmpty,
            Mask mask) {
        this.mask = mask;
        shown = mask.isEmpty() ? whole : bound.masked(whole);
        this.check = check;
        this.bound = bound;
        this.whole = whole;
        Verdict overall = judge(whole).and(bound.caveats());
        if (isEmpty(whole) && !bound.expectsNoRows() && !check.allowEmpty && check.thresholds.keepsDefaultOn("total")) {
            overall = overall.and(new Verdict(
                    whenEmpty, List.of("total is 0, below 1; allow-empty: true accepts a source without rows")));
        }
        Status worst = overall.status();
        int failed = 0;

        List<MeasureResult.Group> notPassed = new ArrayList<>();
        for (Map.Entry<Group, Metrics> entry :
                byGroup.entrySet().stream().sorted(Map.Entry.comparingByKey()).toList()) {
            MeasureResult.Group group = new MeasureResult.Group(
                    values(entry.getKey()),
                    judge(entry.getValue()),
                    mask.isEmpty() ? entry.getValue() : bound.masked(entry.getValue()));
            groups.add(group);
            if (group.verdict().status() != Status.PASS) {
                notPassed.add(group);
                raisedGroups.add(
                        group.verdict().status() == Status.FAIL ? failed++ : raisedGroups.size(), entry.getKey());
            }
            worst = worst.worse(group.verdict().status());
        }
        verdict = overall.and(new Verdict(worst, reasons(notPassed)));
    }

    /** Returns the measure's summary, which starts with what failed, or notes that no threshold could have failed. */
    Summary summary() {
        boolean hasBadRecords = bound.badRecordCount(whole) > 0;
        if (isEmpty(whole) && !hasBadRecords) {
            return Summary.NO_ROWS;
        }
        Summary summary = bound.summary(shown);
        if (verdict.status() == Status.PASS) {
            return check.measure.describesOnly() || check.thresholds.canHoldFor(whole)
                    ? summary
                    : summary.noting("no threshold");
        }
        Optional<String> metric = check.thresholds.metricBehind(verdict);
        if (metric.isPresent()) {
            return hasBadRecords && !metric.get().equals("total") ? summary : summary.under(shown, metric.get());
        }
        long raised = groups.stream()
                .filter(group -> group.verdict().status() != Status.PASS)
                .count();
        return hasBadRecords || raised == 0
                ? summary
                : summary.under(Words.number(raised) + " of " + Words.count(groups.size(), "group"));
    }

    /** Returns whether the metrics have a {@code total} of 0. */
    static boolean isEmpty(Metrics metrics) {
        return metrics.entries().get("total") instanceof Metric.Amount total
                && total.value().signum() == 0;
    }

    private Verdict judge(Metrics metrics) {
        Verdict verdict = bound.verdict(metrics, check.thresholds);
        if (mask.isEmpty() || verdict.reasons().isEmpty()) {
            return verdict;
        }
        Metrics masked = bound.masked(metrics);
        List<Metrics> rows =
                Stream.concat(Stream.of(masked), masked.series("rows").stream()).toList();
        // A threshold is checked on the real value, but its reason must not show one that is masked.
        return new Verdict(
                verdict.status(),
                verdict.reasons().stream()
                        .map(reason -> rows.stream()
                                        .anyMatch(row -> row.find(reason.replaceFirst("(?s) is .*", ""))
                                                        .orElse(null)
                                                instanceof Metric.Text)
                                ? reason.replaceFirst(" is .*?, ", " is ")
                                : reason)
                        .distinct()
                        .toList(),
                verdict.expected());
    }

    private Metrics values(Group group) {
        Metrics values = new Metrics();
        for (int i = 0; i < check.by.size(); i++) {
            values.put(
                    check.by.get(i).name(), Metric.of(mask.value(check.by.get(i).name(), group.labels.get(i))));
        }
        return values;
    }

    private static List<String> reasons(List<MeasureResult.Group> notPassed) {
        List<String> reasons = notPassed.stream()
                .sorted(Comparator.comparing(
                                (MeasureResult.Group group) -> group.verdict().status())
                        .reversed())
                .limit(GROUP_REASONS)
                .map(group -> "for " + group.label() + ", "
                        + String.join("; ", group.verdict().reasons()))
                .collect(Collectors.toCollection(ArrayList::new));
        if (notPassed.size() > GROUP_REASONS) {
            reasons.add("and for " + Words.count(notPassed.size() - GROUP_REASONS, "more group"));
        }
        return reasons;
    }
}
