package dq.measure;

import dq.config.Thresholds;
import dq.engine.Dialect;
import dq.result.BadRecord;
import dq.result.Metrics;
import dq.result.Summary;
import dq.result.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A measure bound to one batch of tables. */
public interface BoundMeasure {
    /**
     * Which bad records are wanted.
     *
     * @param group only those of this group of the rule's {@code by}
     * @param most only that many of each kind, or 0 for all
     */
    record Selector(@Nullable Group group, int most) {
        static final Selector ALL = new Selector(null, 0);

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
     * Adds its aggregates to the batch's shared scans, and returns what computes the metrics. Every measure plans
     * before any computes.
     */
    Supplier<Map<Group, Metrics>> plan(Grouping grouping);

    Summary summary(Metrics metrics);

    /** Whether it has bad records, even if none this time. */
    default boolean yieldsRecords() {
        return true;
    }

    /** Hands over bad records in the order of their positions. Called after the metrics were computed. */
    default void badRecords(Selector pick, Consumer<BadRecord> records) {}

    /** What is wrong with the rule itself on these tables. It is said once, not for each group. */
    default Verdict caveats() {
        return Verdict.PASS;
    }

    /** Whether a {@code total} of 0 is the answer that the rule hopes for. */
    default boolean expectsNoRows() {
        return false;
    }

    /** Lines that show people an answer which has no bad records. */
    default List<String> preview(Thresholds thresholds) {
        return List.of();
    }

    default long badRecordCount(Metrics metrics) {
        return metrics.count("bad");
    }

    default Verdict verdict(Metrics metrics, Thresholds thresholds) {
        return thresholds.judge(metrics, metrics.count("total")).and(judge(metrics, thresholds));
    }

    /** What it holds against these metrics that no threshold can say. */
    default Verdict judge(Metrics metrics, Thresholds thresholds) {
        return Verdict.PASS;
    }
}
