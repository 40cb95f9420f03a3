package dq.sink;

import dq.Plugin;
import dq.io.Address;
import dq.result.Metrics;

/** A plugin's store for documents in another tool's format, such as the metrics that Griffin writes to MongoDB. */
public interface DocumentStore extends Plugin {
    /**
     * Sets the fields of the document that has this key, and creates it if there is none. This blocks.
     *
     * @throws dq.RunException if the server rejects the document, or stays down
     */
    void upsert(Address.ConnectorAddress collection, Metrics key, Metrics fields);
}
