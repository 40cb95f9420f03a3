package dq.result;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A few bad records to show the user, and the total number of bad records.
 *
 * @param lines the lines that the text output shows
 * @param excerpts a measure's bad records, of which there may be more than there are lines
 */
public record Samples(List<String> lines, long total, List<BadRecordExcerpt> excerpts) {
    public static final Samples NONE = new Samples(List.of(), 0);

    /** How many records the text output shows for each kind of fault. */
    public static final int SHOWN = 3;

    /** How many records a web page shows, unless the rule file says otherwise. */
    public static final int KEPT = 20;

    public Samples(List<String> lines, long total) {
        this(lines, total, List.of());
    }

    public static Samples of(List<BadRecordExcerpt> excerpts, long total) {
        return new Samples(
                first(excerpts, SHOWN).stream()
                        .map(BadRecordExcerpt::description)
                        .toList(),
                total,
                excerpts);
    }

    /** Returns the samples of a source's malformed and late records, which have been masked. */
    public static Samples ofUnread(List<BadRecord> records, long total) {
        return of(records.stream().map(BadRecordExcerpt::of).toList(), total).atMost(KEPT);
    }

    /** Returns whether the lines show a query's result instead of bad records. */
    public boolean isPreview() {
        return total == 0 && !lines.isEmpty();
    }

    /** Returns these samples with at most the given number of records for each reason. */
    public Samples atMost(int most) {
        return excerpts.isEmpty()
                ? new Samples(lines.stream().limit(most).toList(), total)
                : of(first(excerpts, most), total);
    }

    private static List<BadRecordExcerpt> first(List<BadRecordExcerpt> excerpts, int most) {
        Map<String, Integer> seen = new HashMap<>();
        List<BadRecordExcerpt> first = new ArrayList<>();
        for (BadRecordExcerpt excerpt : excerpts) {
            if (seen.merge(excerpt.reason(), 1, Integer::sum) <= most) {
                first.add(excerpt);
            }
        }
        return first;
    }
}
