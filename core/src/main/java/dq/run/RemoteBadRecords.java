package dq.run;

import dq.result.BadRecordSink;
import dq.sink.SinkConfig;

/** Bad records that an engine's own machines write straight into a sink's folder. */
public interface RemoteBadRecords extends BadRecordSink, AutoCloseable {
    /** The same sink or, if it is the one that holds the records, a sink that completes what was written there. */
    SinkConfig completing(SinkConfig sink);

    @Override
    void close();
}
