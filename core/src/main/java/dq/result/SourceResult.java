package dq.result;

import java.util.Map;

/**
 * What was read from one source. Every record is in exactly one of the four counts.
 *
 * @param offsets the offsets that were read, by {@code topic-partition}; empty for a file
 */
public record SourceResult(
        String name, Counts counts, Map<String, OffsetRange> offsets, Verdict verdict, Samples samples) {
    public record Counts(long rows, long malformed, long tombstones, long late) {
        public long records() {
            return rows + malformed + tombstones + late;
        }

        public Counts plus(Counts other) {
            return new Counts(
                    rows + other.rows, malformed + other.malformed, tombstones + other.tombstones, late + other.late);
        }

        public Metrics metrics() {
            return new Metrics()
                    .put("rows", rows)
                    .put("malformed", malformed)
                    .put("tombstones", tombstones)
                    .put("late", late);
        }
    }
}
