package dq.alert;

import dq.Spelling;
import dq.Words;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;

/** Posts the result's own JSON, with the alert's event, title and text added. */
final class JsonWebhookFormat implements WebhookFormat {
    @Override
    public Metrics body(Alert alert) {
        return ((Metrics) safe(MetricJson.read(alert.result())))
                .put("event", Metric.of(Spelling.fold(alert.event().name())))
                .put("title", Metric.of(alert.title()))
                .put("text", Metric.of(alert.text(Integer.MAX_VALUE)));
    }

    /** Escapes the control characters in every name and string. */
    private static Metric safe(Metric value) {
        if (value instanceof Metrics members) {
            Metrics safe = new Metrics();
            members.entries().forEach((name, member) -> safe.put(Words.safe(name), safe(member)));
            return safe;
        }
        if (value instanceof Metric.Series series) {
            return new Metric.Series(
                    series.items().stream().map(JsonWebhookFormat::safe).toList());
        }
        return value instanceof Metric.Text text ? Metric.of(Words.safe(text.value())) : value;
    }
}
