package dq.measure;

import dq.result.Metrics;
import dq.stats.Timeline;
import java.time.ZoneOffset;
import java.util.List;

/** Gives a measure what it kept in the job's history. */
public interface EarlierRuns {
    EarlierRuns NONE = measure -> new Timeline<>(0, ZoneOffset.UTC, List.of());

    /** Returns the {@linkplain BoundMeasure#snapshot snapshots} of the named measure. This blocks. */
    Timeline<Metrics> snapshots(String measure);
}
