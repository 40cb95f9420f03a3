package dq.measure;

import dq.config.Thresholds;
import dq.engine.Dialect;
import dq.measure.cause.BadRows;
import dq.result.BadRecord;
import dq.result.Metrics;
import dq.result.Summary;
import dq.result.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A measure whose column names have been resolved against the tables of one batch or window. */
public interface BoundMeasure {
    /**
     * Selects the bad records to fetch.
     *
     * @param group the group of the rule's {@code by} to fetch from, or null for all rows
     * @param most the most records of each kind to fetch, or 0 for no limit
     */
    record Selector(@Nullable Group group, int most) {
        public static final Selector ALL = new Selector(null, 0);

        public boolean sample() {
            return most > 0;
        }

        public String filter(Grouping by, Dialect dialect) {
            return group == null ? "true" : by.holds(group, dialect);
        }

        public String limit() {
            return sample() ? " LIMIT " + most : "";
        }
    }

    /**
     * Adds this measure's aggregates to the batch's shared scans, and returns a supplier that computes the metrics.
     * Every measure must be planned before any supplier is called.
     */
    Supplier<Map<Group, Metrics>> plan(Grouping grouping);

    /** Returns the metrics with those masked that are values of a masked column, and not counts. */
    default Metrics masked(Metrics metrics) {
        return metrics;
    }

    Summary summary(Metrics metrics);

    /** Returns whether this measure can produce bad records, even if it found none in this batch. */
    default boolean yieldsRecords() {
        return true;
    }

    /** Emits the bad records in order of position. It is called after the metrics have been computed. */
    default void badRecords(Selector pick, Consumer<BadRecord> records) {}

    /** Returns the bad rows by their faults, if there are several kinds. Otherwise they are all taken as one cause. */
    default Optional<List<BadRows>> badRows(Metrics metrics) {
        return Optional.empty();
    }

    /** Returns the fault of the bad rows that are taken as one cause. */
    default BadRows.Fault fault(String reason) {
        return BadRows.Fault.ofAll(reason, Set.of());
    }

    /** Returns a verdict on problems with the rule itself on these tables. It is reported once, not per group. */
    default Verdict caveats() {
        return Verdict.PASS;
    }

    /** Returns what the history must keep for {@link EarlierRuns}. It is called after the metrics have been computed. */
    default Metrics snapshot() {
        return new Metrics();
    }

    /** Returns whether the rule expects a {@code total} of 0. */
    default boolean expectsNoRows() {
        return false;
    }

    /** Returns lines that show the user the result of a measure that has no bad records. */
    default List<String> preview(Thresholds thresholds) {
        return List.of();
    }

    default long badRecordCount(Metrics metrics) {
        return metrics.count("bad");
    }

    default Verdict verdict(Metrics metrics, Thresholds thresholds) {
        return thresholds.judge(metrics, metrics.count("total")).and(judge(metrics, thresholds));
    }

    /** Returns a verdict on problems in these metrics that no threshold can express. */
    default Verdict judge(Metrics metrics, Thresholds thresholds) {
        return Verdict.PASS;
    }
}
