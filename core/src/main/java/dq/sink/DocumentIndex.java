package dq.sink;

import dq.http.Endpoint;
import dq.http.HttpCredentials;
import dq.http.IndexResponse;
import dq.io.Address;

/** An Elasticsearch index for documents in another tool's format. dq leaves its mapping alone. Not thread-safe. */
public final class DocumentIndex {
    private static final String TYPELESS = "_doc";
    private static final int BAD_REQUEST = 400;
    private static final int NOT_ALLOWED = 405;

    private final IndexClient client;
    private String type;

    /** Takes the mapping type, which servers before Elasticsearch 7 need and later ones reject. */
    public DocumentIndex(Address.Index index, String type) {
        client =
                new IndexClient(index, HttpCredentials.of(index.web().login(), null), SinkConfig.DEFAULT_RETRY_TIMEOUT);
        this.type = type;
    }

    /**
     * Writes or replaces the document with the given id.
     *
     * @throws dq.RunException if the server rejects the document, or stays down
     */
    public void put(String id, String json) {
        String name = "/" + Endpoint.encoded(id);
        IndexResponse answer = client.post("/" + type + name, json);
        if (!type.equals(TYPELESS) && (answer.status() == BAD_REQUEST || answer.status() == NOT_ALLOWED)) {
            IndexResponse typeless = client.post("/" + TYPELESS + name, json);
            if (!typeless.isSuccess()) {
                throw client.failure(answer.describe() + "; and without the type, " + typeless.describe());
            }
            type = TYPELESS;
        } else if (!answer.isSuccess()) {
            throw client.failure(answer.describe());
        }
    }
}
