package dq.format.registry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dq.Retries;
import dq.RunException;
import dq.http.Endpoint;
import dq.http.HttpCredentials;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.common.errors.NetworkException;

/**
 * Sends requests to a registry. If it stays down or busy, the {@link RunException} has a Kafka {@code
 * RetriableException} as its cause, which tells a stream to keep trying. Not thread-safe.
 */
final class RegistryClient {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Endpoint server;
    private final Map<String, String> headers;
    private final Duration retryTimeout;

    RegistryClient(URI address, HttpCredentials credentials, Map<String, String> headers, Duration retryTimeout) {
        server = new Endpoint(address, credentials, "get a schema from the registry at " + address);
        this.headers = headers;
        this.retryTimeout = retryTimeout;
    }

    /**
     * Returns the body of the answer, or nothing if the registry says that there is no such thing.
     *
     * @param notFound tells that answer from other errors. A wrong address gives the status 404 too
     */
    Optional<String> find(String path, Predicate<Endpoint.Reply> notFound) {
        HttpRequest.Builder request = server.request(path).GET();
        headers.forEach(request::header);
        Endpoint.Reply reply;
        try {
            reply = server.sendWithRetries(request.build(), retryTimeout);
        } catch (RunException e) {
            String message = String.valueOf(e.getMessage());
            throw e.getCause() instanceof Retries.TransientException
                    ? new RunException(message, new NetworkException(message))
                    : e;
        }
        if (reply.isSuccess()) {
            return Optional.of(reply.body());
        }
        if (notFound.test(reply)) {
            return Optional.empty();
        }
        throw failure("status " + reply.status() + " for " + path + ", "
                + json(reply.body()).path("message").asText("and no schema in the answer"));
    }

    /** Returns the body of the answer, which must be a success. */
    String get(String path) {
        return find(path, reply -> false).orElseThrow();
    }

    RunException failure(String reason) {
        return server.failure(reason);
    }

    /** Parses a body. One that is not JSON, such as a proxy's error page, has no members. */
    static JsonNode json(String body) {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException notJson) {
            return MissingNode.getInstance();
        }
    }
}
