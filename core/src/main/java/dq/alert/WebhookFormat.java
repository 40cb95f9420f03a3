package dq.alert;

import dq.http.Endpoint;
import dq.result.Metrics;
import java.util.Optional;

/** The request format of one kind of webhook. To add a format, implement this and list it in {@link WebhookChannel}. */
interface WebhookFormat {

    /** The longest text that Slack recommends. DingTalk allows 20,000 bytes. */
    int MAX_TEXT_LENGTH = 4000;

    Metrics body(Alert alert);

    /** Returns extra query parameters for one request, such as a signature, or an empty string. */
    default String query() {
        return "";
    }

    default boolean isAccepted(Endpoint.Reply reply) {
        return reply.isSuccess();
    }

    /** Returns the reason to retry the request, or nothing if the reply is final. */
    default Optional<String> busy(Endpoint.Reply reply) {
        return Endpoint.busy(reply);
    }
}
