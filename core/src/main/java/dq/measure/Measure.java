package dq.measure;

import dq.config.MetricNames;
import dq.engine.Projection;
import dq.engine.Table;
import dq.measure.accuracy.PairedRows;
import dq.result.mask.Mask;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A measure with its settings read from the rule. It is immutable, and is bound again to each batch or window. */
public interface Measure {
    /** What a measure must see to say whether one record is bad, which decides whether {@code dq filter} can run it. */
    enum RowScope {
        /** The record alone, and any other sources. */
        RECORD,
        /** All the records of its source. */
        WHOLE_INPUT,
        /** The measure gives no verdict on the records of its source as they come. */
        NONE;

        public static RowScope wholeIf(boolean whole) {
            return whole ? WHOLE_INPUT : RECORD;
        }
    }

    MetricNames metricNames();

    default RowScope rowScope() {
        return RowScope.NONE;
    }

    /** Returns the mask for the rows that the measure reports, given that of its sources. */
    default Mask mask(Mask sources) {
        return sources;
    }

    /** Declares what must be loaded from the measure's own source and, by name, from other sources. */
    void select(Projection source, Function<String, Projection> others);

    /**
     * Resolves the measure's column names against a table. No query runs here, except for SQL written in the rule.
     *
     * @param by the rule's groups; {@link Grouping#NONE} without {@code by}
     * @throws dq.UsageException if a table lacks a column
     */
    BoundMeasure bind(Table table, Grouping by, MeasureContext context);

    /** Returns the rows that the measure counts and that {@code by} groups. */
    default Table subject(Table table, MeasureContext context) {
        return table;
    }

    /** Returns the measure's own source, if the measure can choose among several without a "source" key. */
    default Optional<String> impliedSource(Set<String> sources) {
        return Optional.empty();
    }

    /** Returns whether the measure uses {@link Table#TIME} as the time at which a record reached its topic. */
    default boolean needsArrivalTimes() {
        return false;
    }

    /** Returns whether deletes are rows to the measure if {@code _op} is named. A check of values would fail on them. */
    default boolean countsDeletes() {
        return false;
    }

    /** Returns whether the measure reads {@link EarlierRuns}, so that its job must have a history. */
    default boolean needsHistory() {
        return false;
    }

    /** Returns whether the measure only describes the data, so that a rule without a threshold is not a mistake. */
    default boolean describesOnly() {
        return false;
    }

    /** Returns the source and the columns in which the measure looks up each row's own values, if it does. */
    default Optional<Comparison> comparison() {
        return Optional.empty();
    }

    /** Returns why the measure cannot run in a stream, whose windows may overlap, if it cannot. */
    default Optional<String> streamProblem(boolean overlapping) {
        return pairingOwner()
                .filter(owner -> overlapping)
                .map(
                        owner ->
                                "accuracy cannot go with slide: a target record answers once, and overlapping windows would ask twice");
    }

    default Optional<PairedRows.Owner> pairingOwner() {
        return Optional.empty();
    }
}
