package dq.alert;

import dq.result.Metric;
import dq.result.Metrics;
import java.util.List;
import java.util.stream.IntStream;

/** Posts an Adaptive Card to the webhook of a Microsoft Teams workflow. */
final class TeamsFormat implements WebhookFormat {
    /** Teams takes 28 KB. This many characters, and the JSON around this many lines, stay below that. */
    private static final int MAX_LINES = 60;

    @Override
    public Metrics body(Alert alert) {
        List<String> lines = alert.text(MAX_TEXT_LENGTH)
                .lines()
                .filter(line -> !line.isBlank())
                .limit(MAX_LINES)
                .toList();
        Metrics card = new Metrics()
                .put("$schema", Metric.of("http://adaptivecards.io/schemas/adaptive-card.json"))
                .put("type", Metric.of("AdaptiveCard"))
                .put("version", Metric.of("1.2"))
                .put(
                        "body",
                        new Metric.Series(IntStream.range(0, lines.size())
                                .<Metric>mapToObj(i -> line(lines.get(i), i == 0))
                                .toList()));
        alert.link()
                .ifPresent(url -> card.put(
                        "actions",
                        one(new Metrics()
                                .put("type", Metric.of("Action.OpenUrl"))
                                .put("title", Metric.of("Open in dq"))
                                .put("url", Metric.of(url)))));
        return new Metrics()
                .put("type", Metric.of("message"))
                .put(
                        "attachments",
                        one(new Metrics()
                                .put("contentType", Metric.of("application/vnd.microsoft.card.adaptive"))
                                .put("contentUrl", Metric.UNDEFINED)
                                .put("content", card)));
    }

    /** A TextRun shows its text as it is. A TextBlock would read it as Markdown. */
    private static Metrics line(String text, boolean title) {
        Metrics run = new Metrics().put("type", Metric.of("TextRun")).put("text", Metric.of(text));
        return new Metrics()
                .put("type", Metric.of("RichTextBlock"))
                .put("spacing", Metric.of("None"))
                .put("inlines", one(title ? run.put("weight", Metric.of("Bolder")) : run));
    }

    private static Metric one(Metrics item) {
        return new Metric.Series(List.of(item));
    }
}
