package dq.measure.accuracy;

import static java.util.stream.Collectors.joining;

import dq.engine.Table;
import dq.measure.MeasureContext;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Cuts a join that would spill into joins that do not, one for each range of a numeric key {@code k0}. Equal keys are
 * in the same range, so no answer changes. It pays where the rows came roughly in the order of their keys: a range then
 * lies between two ids, and a scan skips the rest.
 */
final class KeyRanges {
    /** Each range is a table and a branch of a union. Past this many they grow instead, and may spill. */
    private static final int MOST = 200;

    /** Spilling is cheaper than reading a side more often than this. */
    private static final int MAX_PASSES = 3;

    /** The least and the greatest id of a range's rows. */
    private record Span(long first, long last) {
        boolean holdsMiddleOf(Span other) {
            long middle = other.first + (other.last - other.first) / 2;
            return first <= middle && middle <= last;
        }
    }

    private final MeasureContext context;

    /** The expression for a row's range. It is never null. */
    private final String range;

    private final Map<Long, Span> sourceSpans = new HashMap<>();
    private final Map<Long, Span> targetSpans = new HashMap<>();

    private KeyRanges(MeasureContext context, String range) {
        this.context = context;
        this.range = range;
    }

    /** The ranges of two relations of about that many rows each, unless one join is better. */
    static Optional<KeyRanges> of(MeasureContext context, long rows, String source, String target) {
        long count = Math.min(MOST, rows / context.engine.rowsPerJoin());
        if (count < 2) {
            return Optional.empty();
        }
        String number = "TRY_CAST(k0 AS BIGINT)";
        long[] ends = new long[2];
        context.engine.query(
                "SELECT min(n), max(n) FROM (SELECT %s AS n FROM %s)".formatted(number, source),
                row -> Arrays.setAll(ends, row::count));
        // A null, a word, or a number past the source's goes with the first or the last range.
        String key = "least(greatest(coalesce(%s, %2$s), %2$s), %3$s)".formatted(number, ends[0], ends[1]);
        long width = Math.max(1, ends[1] / count - ends[0] / count);
        KeyRanges ranges = new KeyRanges(context, "(%1$s - %1$s %% %2$s)".formatted(key, width));
        return ranges.locate(source, ranges.sourceSpans)
                        && ranges.sourceSpans.size() > 1
                        && ranges.locate(target, ranges.targetSpans)
                ? Optional.of(ranges)
                : Optional.empty();
    }

    /** Fills in where each range lies, and says whether they lie apart enough. */
    private boolean locate(String side, Map<Long, Span> spans) {
        context.engine.query(
                "SELECT %s, min(%s), max(%2$s) FROM %s GROUP BY 1".formatted(range, Table.ID, side),
                row -> spans.put(row.count(0), new Span(row.count(1), row.count(2))));
        Collection<Span> all = spans.values();
        long reads = all.stream()
                .mapToLong(span -> all.stream().filter(span::holdsMiddleOf).count())
                .sum();
        return reads <= (long) MAX_PASSES * all.size();
    }

    /**
     * Computes a join range by range, and returns a query for the whole answer.
     *
     * @param sources some or all rows of the source that the ranges were found in; so with the targets
     * @param join makes the query from a relation of each side
     */
    String join(String sources, String targets, BinaryOperator<String> join) {
        return Stream.concat(sourceSpans.keySet().stream(), targetSpans.keySet().stream())
                .distinct()
                .map(each -> join.apply(part(sources, sourceSpans, each), part(targets, targetSpans, each)))
                .map(query -> "SELECT * FROM " + context.materialize(query))
                .collect(joining(" UNION ALL "));
    }

    private String part(String side, Map<Long, Span> spans, long each) {
        Span span = spans.get(each);
        return span == null
                ? "(SELECT * FROM %s WHERE false)".formatted(side)
                : "(SELECT * FROM %s WHERE %s BETWEEN %s AND %s AND %s = %s)"
                        .formatted(side, Table.ID, span.first, span.last, range, each);
    }
}
