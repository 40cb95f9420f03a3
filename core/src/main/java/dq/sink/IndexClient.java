package dq.sink;

import dq.RunException;
import dq.http.Endpoint;
import dq.http.HttpCredentials;
import dq.http.IndexResponse;
import dq.io.Address;
import dq.value.Durations;
import java.net.http.HttpRequest;
import java.time.Duration;

/** Sends requests to one index. They are retried while the server is down or busy, so each must be idempotent. */
final class IndexClient {
    private final Endpoint server;
    private final String index;
    private final Duration retryTimeout;

    IndexClient(Address.Index index, HttpCredentials credentials, Duration retryTimeout) {
        server = new Endpoint(index.server(), credentials, "send the result to " + index);
        this.index = "/" + Endpoint.encoded(index.name());
        this.retryTimeout = retryTimeout;
    }

    IndexResponse put(String path, String json) {
        return call("PUT", path, "application/json", json);
    }

    IndexResponse post(String path, String json) {
        return call("POST", path, "application/json", json);
    }

    IndexResponse bulk(String lines) {
        return call("POST", "/_bulk", "application/x-ndjson", lines);
    }

    RunException failure(String reason) {
        return server.failure(reason);
    }

    private IndexResponse call(String method, String path, String type, String body) {
        HttpRequest request = server.request(index + path)
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return IndexResponse.read(server.sendWithRetries(
                request,
                retryTimeout,
                "; gave up after " + Durations.roughly(retryTimeout.toMillis()) + " (retry-for)",
                IndexResponse::busy));
    }
}
