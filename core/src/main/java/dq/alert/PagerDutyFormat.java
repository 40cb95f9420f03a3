package dq.alert;

import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import java.util.List;

/** Posts to PagerDuty's Events API v2. A job has one incident, which is resolved when nothing is raised any more. */
final class PagerDutyFormat implements WebhookFormat {
    static final List<Key> KEYS = List.of(Key.text("secret", "The integration key of a PagerDuty service."));

    private final String routingKey;

    PagerDutyFormat(Section keys) {
        if (!keys.has("secret")) {
            keys.problem("pagerduty needs secret, which is the integration key of the service");
        }
        routingKey = keys.get("secret").flatMap(ConfigValue::text).orElse("");
    }

    @Override
    public Metrics body(Alert alert) {
        Metrics event = new Metrics()
                .put("routing_key", Metric.of(routingKey))
                .put("event_action", Metric.of(alert.incident().open() ? "trigger" : "resolve"))
                .put("dedup_key", Metric.of(alert.incident().id()));
        if (!alert.incident().open()) {
            return event;
        }
        Metrics result = MetricJson.read(alert.result());
        alert.link().ifPresent(url -> event.put("client", Metric.of("dq")).put("client_url", Metric.of(url)));
        // A title is shorter than the 1,024 characters that a summary may have.
        return event.put(
                "payload",
                new Metrics()
                        .put("summary", Metric.of(alert.title()))
                        .put("source", Metric.of(result.text("job").orElse("dq")))
                        .put(
                                "severity",
                                Metric.of(result.text("status").orElse("").equals("warn") ? "warning" : "error"))
                        .put("timestamp", Metric.of(result.text("time").orElse(null)))
                        .put("custom_details", new Metrics().put("text", Metric.of(alert.text(MAX_TEXT_LENGTH)))));
    }
}
