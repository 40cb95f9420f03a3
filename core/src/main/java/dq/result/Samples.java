package dq.result;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A few bad records for people, and how many there are in all.
 *
 * @param lines those that the text output shows
 * @param excerpts a measure's records, which may be more than its lines
 */
public record Samples(List<String> lines, long total, List<BadRecordExcerpt> excerpts) {
    public static final Samples NONE = new Samples(List.of(), 0);

    /** How many records the text output shows for one finding. */
    public static final int SHOWN = 3;

    /** How many a page shows, unless the rule file says otherwise. */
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

    /** Whether the lines show a query's answer, and are no bad records. */
    public boolean isPreview() {
        return total == 0 && !lines.isEmpty();
    }

    /** With no more than that many records of each reason. */
    Samples atMost(int most) {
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
