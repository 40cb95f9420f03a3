package dq.alert;

import dq.result.Metric;
import dq.result.Metrics;

/** Posts plain text to a Slack incoming webhook. */
final class SlackFormat implements WebhookFormat {
    @Override
    public Metrics body(Alert alert) {
        // Escape the three characters with which a text could mention a channel or disguise a link.
        String text = alert.text(MAX_TEXT_LENGTH)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        return new Metrics()
                .put("text", Metric.of(text))
                .put("mrkdwn", new Metric.Flag(false))
                .put("unfurl_links", new Metric.Flag(false))
                .put("unfurl_media", new Metric.Flag(false));
    }
}
