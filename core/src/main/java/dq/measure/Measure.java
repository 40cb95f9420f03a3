package dq.measure;

import dq.config.MetricNames;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.accuracy.PairedRows;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One type of measure, with its keys read. Immutable: it is bound afresh to each batch. */
public interface Measure {
    MetricNames metricNames();

    /** Says what must be loaded of its own source, and of others by name. */
    void select(Projection source, Function<String, Projection> others);

    /**
     * Binds column names. Only a rule's SQL runs queries here.
     *
     * @param by the rule's groups; {@link Grouping#NONE} without {@code by}
     * @throws dq.UsageException if a table lacks a column
     */
    BoundMeasure bind(Table table, Grouping by, MeasureContext context);

    /** The rows that it counts, which {@code by} groups. */
    default Table subject(Table table, MeasureContext context) {
        return table;
    }

    /** Which of several sources is its own, if its rule need not say. */
    default Optional<String> impliedSource(Set<String> sources) {
        return Optional.empty();
    }

    /** Whether it takes {@link Table#TIME} for the time at which a record reached its topic. */
    default boolean needsArrivalTimes() {
        return false;
    }

    /** Whether it is meant to describe the data, so that a rule without a threshold is no oversight. */
    default boolean describesOnly() {
        return false;
    }

    /** The source in which it looks for each row's own values, if it has one. */
    default Optional<String> mirror() {
        return Optional.empty();
    }

    default Optional<PairedRows.Owner> claimant() {
        return Optional.empty();
    }
}
