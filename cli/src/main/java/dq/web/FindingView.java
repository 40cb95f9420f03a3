package dq.web;

import dq.Words;
import dq.measure.drift.Finding;
import dq.result.MeasureResult;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** A drift finding prepared for a page, with its two distributions as pairs of bars. */
record FindingView(String kind, String line, List<Bar> bars) {
    private static final int MAX_SHOWN = 60;

    /** Two bars. Their sizes are percentages of the largest bar. */
    record Bar(String label, String usual, String now, long usualSize, long nowSize) {}

    static List<FindingView> allOf(MeasureResult measure) {
        return !measure.type().equals("drift")
                ? List.of()
                : Stream.concat(
                                Finding.in(measure.metrics()).stream().map(finding -> of("", finding)),
                                measure.groups().stream()
                                        .flatMap(group -> Finding.in(group.metrics()).stream()
                                                .map(finding -> of("for " + group.label() + ", ", finding))))
                        .limit(MAX_SHOWN)
                        .toList();
    }

    private static FindingView of(String group, Finding finding) {
        double most = finding.bars().stream()
                .mapToDouble(bar -> Math.max(bar.usual(), bar.now()))
                .max()
                .orElse(1);
        return new FindingView(
                finding.kind().label(),
                group + finding.line(),
                finding.bars().stream()
                        .map(bar -> new Bar(
                                bar.label(),
                                percent(bar.usual()),
                                percent(bar.now()),
                                (long) Math.ceil(100 * bar.usual() / most),
                                (long) Math.ceil(100 * bar.now() / most)))
                        .toList());
    }

    private static String percent(double share) {
        return Words.percent(BigDecimal.valueOf(share), 1, List.of(BigDecimal.ZERO));
    }

    boolean hasBars() {
        return !bars.isEmpty();
    }
}
