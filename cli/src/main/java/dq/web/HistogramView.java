package dq.web;

import dq.Words;
import dq.profile.Histogram;
import java.util.ArrayList;
import java.util.List;

/**
 * A histogram prepared for a page, as a list of bars with their counts.
 *
 * @param rest a description of the rows that are in no bar
 */
record HistogramView(String source, String column, List<Bar> bars, String rest) {
    /** One bar. Its size is a percentage of the largest bar. */
    record Bar(String label, String count, long size) {}

    static HistogramView of(Histogram histogram) {
        List<Histogram.Bar> bars = histogram.bars();
        long most = bars.stream().mapToLong(Histogram.Bar::count).max().orElse(1);
        List<String> rest = new ArrayList<>();
        if (histogram.nulls() > 0) {
            rest.add(Words.count(histogram.nulls(), "null") + " (" + Words.percent(histogram.nulls(), histogram.rows())
                    + ")");
        }
        if (histogram.others() > 0) {
            rest.add(Words.number(histogram.others()) + " with other values");
        }

        return new HistogramView(
                histogram.source(),
                histogram.column(),
                bars.stream()
                        .map(bar -> new Bar(
                                bar.from().equals(bar.to())
                                        ? Words.bare(bar.from())
                                        : bar.from() + " to under " + bar.to(),
                                Words.number(bar.count()),
                                (long) Math.ceil(100.0 * bar.count() / most)))
                        .toList(),
                histogram.rows() == 0 ? "no rows" : String.join(" · ", rest));
    }
}
