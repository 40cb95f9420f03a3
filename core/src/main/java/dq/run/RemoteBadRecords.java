package dq.run;

import dq.result.BadRecords;
import dq.sink.SinkPlan;

/** Bad records that an engine's own machines write straight into a sink's folder. */
public interface RemoteBadRecords extends BadRecords, AutoCloseable {
    /** The same sink or, if it is the one that holds the records, a sink that completes what was written there. */
    SinkPlan completing(SinkPlan sink);

    @Override
    void close();
}
