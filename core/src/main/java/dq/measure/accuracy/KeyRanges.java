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
 * Splits a join that would spill to disk into smaller joins, one for each range of the numeric key {@code k0}. Equal
 * keys fall in the same range, so the result does not change. Splitting helps when the rows arrived roughly in key
 * order, because a range then lies between two row ids and a scan can skip the other rows.
 */
final class KeyRanges {
    /** The most ranges, since each costs a table and a union branch. Beyond this, ranges grow and may spill. */
    private static final int MOST = 200;

    /** Spilling is cheaper than reading one side of the join more times than this. */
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

    /** Returns the key ranges for two relations of about the given row count, or empty if a single join is better. */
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
        // A key that is null, not a number, or outside the source's keys goes in the first or last range.
        String key = "least(greatest(coalesce(%s, %2$s), %2$s), %3$s)".formatted(number, ends[0], ends[1]);
        long width = Math.max(1, ends[1] / count - ends[0] / count);
        KeyRanges ranges = new KeyRanges(context, "(%1$s - %1$s %% %2$s)".formatted(key, width));
        return ranges.locate(source, ranges.sourceSpans)
                        && ranges.sourceSpans.size() > 1
                        && ranges.locate(target, ranges.targetSpans)
                ? Optional.of(ranges)
                : Optional.empty();
    }

    /** Finds the span of row ids for each range, and returns whether the spans overlap little enough. */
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
     * Computes a join one range at a time, and returns a query for the combined result.
     *
     * @param sources some or all rows of the source relation that the ranges came from; the same applies to the targets
     * @param join builds the join query from a source relation and a target relation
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
