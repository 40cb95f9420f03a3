package dq.run;

import dq.engine.Engine;
import dq.job.Job;
import dq.measure.MeasureConfig;
import dq.sql.Catalog;
import java.util.List;

/** Chooses a batch's measures once all its sources are loaded. They may read only what the job's own would. */
public interface MeasurePlanner {
    MeasurePlanner AS_WRITTEN = (job, engine, tables) -> job.checks();

    List<MeasureConfig> plan(Job job, Engine engine, Catalog tables);
}
