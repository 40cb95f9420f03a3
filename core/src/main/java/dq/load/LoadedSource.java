package dq.load;

import dq.config.Thresholds;
import dq.engine.Table;
import dq.result.Samples;
import dq.result.SourceResult;
import java.util.function.Supplier;

/**
 * A source that has been read.
 *
 * @param binder binds the table's columns. A stream's pane never does, since a type may name a field that it lacks
 * @param stored the name of the engine's table that holds its rows, which the caller may drop
 * @param malformed the first few malformed records, for people
 */
public record LoadedSource(Supplier<Table> binder, String name, String stored, ReadSummary summary, Samples malformed) {
    /** The source's part of a result, judged by its thresholds. */
    public SourceResult result(Thresholds thresholds) {
        SourceResult.Counts counts = summary.counts();
        return new SourceResult(
                name, counts, summary.offsets(), thresholds.judge(counts.metrics(), counts.records()), malformed);
    }
}
