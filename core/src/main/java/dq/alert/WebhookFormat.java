package dq.alert;

import dq.http.Endpoint;
import dq.result.Metrics;
import dq.rule.Section;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The body that one kind of receiver expects. To add one, implement this and list it in {@link #ALL}. */
interface WebhookFormat {
    /** Each format by its name under the {@code format} key. The function reads its own keys of an alert. */
    List<Map.Entry<String, Function<Section, WebhookFormat>>> ALL = List.of(
            Map.entry("json", keys -> new JsonWebhookFormat()),
            Map.entry("slack", keys -> new SlackFormat()),
            Map.entry("dingtalk", DingTalkFormat::new));

    /** Slack advises no longer a text. DingTalk takes 20,000 bytes. */
    int LONGEST_TEXT = 4000;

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
