package dq.sink;

import dq.Address;
import dq.RunException;
import dq.http.Access;
import dq.http.Endpoint;
import dq.http.IndexAnswer;
import dq.value.Durations;
import java.net.http.HttpRequest;
import java.time.Duration;

/** Requests to one index. Each is repeated while the server is away or busy, so each must be safe to repeat. */
final class IndexClient {
    private final Endpoint server;
    private final String index;
    private final Duration patience;

    IndexClient(Address.Index index, Access access, Duration patience) {
        server = new Endpoint(index.server(), access, "send the result to " + index);
        this.index = "/" + Endpoint.encoded(index.name());
        this.patience = patience;
    }

    IndexAnswer put(String path, String json) {
        return call("PUT", path, "application/json", json);
    }

    IndexAnswer post(String path, String json) {
        return call("POST", path, "application/json", json);
    }

    IndexAnswer bulk(String lines) {
        return call("POST", "/_bulk", "application/x-ndjson", lines);
    }

    RunException failure(String reason) {
        return server.failure(reason);
    }

    private IndexAnswer call(String method, String path, String type, String body) {
        HttpRequest request = server.request(index + path)
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        return IndexAnswer.read(server.persist(
                request,
                patience,
                "; gave up after " + Durations.roughly(patience.toMillis()) + " (retry-for)",
                IndexAnswer::busy));
    }
}
