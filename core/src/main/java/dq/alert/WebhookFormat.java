package dq.alert;

import dq.http.Endpoint;
import dq.result.Metrics;
import java.util.Optional;

/** The body that one kind of receiver expects. To add one, implement this and list it in {@link WebhookChannel}. */
interface WebhookFormat {

    /** Slack advises no longer a text. DingTalk takes 20,000 bytes. */
    int MAX_TEXT_LENGTH = 4000;

    Metrics body(Alert alert);

    /** More parameters for the address of one request, such as a signature, or an empty text. */
    default String query() {
        return "";
    }

    default boolean isAccepted(Endpoint.Reply reply) {
        return reply.isSuccess();
    }

    /** Why the request is worth another try, if it is. */
    default Optional<String> busy(Endpoint.Reply reply) {
        return Endpoint.busy(reply);
    }
}
