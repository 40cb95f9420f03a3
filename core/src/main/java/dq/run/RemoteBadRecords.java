package dq.run;

import dq.result.BadRecordSink;
import dq.sink.SinkConfig;

/** A sink for bad records that an engine's workers write directly into the folder of a result sink. */
public interface RemoteBadRecords extends BadRecordSink, AutoCloseable {
    /** Returns the sink unchanged or, if its folder holds the records, a sink that completes the output there. */
    SinkConfig completing(SinkConfig sink);

    @Override
    void close();
}
