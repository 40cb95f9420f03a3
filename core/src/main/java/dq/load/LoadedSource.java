package dq.load;

import dq.config.Thresholds;
import dq.engine.Table;
import dq.result.BadRecord;
import dq.result.Samples;
import dq.result.SourceResult;
import dq.result.mask.Mask;
import java.util.List;
import java.util.function.Supplier;

/**
 * A source that has been read.
 *
 * @param binder creates the table with its columns bound. It is never called for a stream's pane (one time slice of a
 *     window), because a declared type may name a field that the pane lacks
 * @param stored the engine's relation that holds the rows, which the caller may drop
 * @param malformed the first few malformed records, for display
 * @param checks fail if files that the table reads in place have changed. See {@link Projection.Extra#IN_PLACE}
 */
public record LoadedSource(
        Supplier<Table> binder,
        String name,
        String stored,
        ReadSummary summary,
        List<BadRecord> malformed,
        List<Runnable> checks) {
    /** Returns the source's part of a result, with its counts checked against the thresholds. */
    public SourceResult result(Thresholds thresholds, Mask mask) {
        SourceResult.Counts counts = summary.counts();
        return new SourceResult(
                name,
                counts,
                summary.offsets(),
                thresholds.judge(counts.metrics(), counts.records()),
                Samples.ofUnread(malformed.stream().map(mask::apply).toList(), counts.malformed()));
    }
}
