package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Address;
import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.http.Access;
import dq.http.Endpoint;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.rule.Section;
import dq.rule.Value;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Posts alerts. Whoever has a webhook's path and query can post to it, so both are secrets. */
final class Webhook implements Channel {
    /** Slack advises no more. DingTalk takes 20,000 bytes. */
    private static final int LONGEST_TEXT = 4000;

    /** Shorter parts of an address are words like "send", which a server's answer may hold too. */
    private static final int SHORTEST_SECRET = 8;

    private static final String FORM =
            "an alert goes to http://…, https://… or mailto:…, with %XX for spaces and signs";

    /** The body that the receiver expects. */
    enum Format {
        JSON,
        SLACK,
        DINGTALK
    }

    private final URI url;
    private final Format format;
    private final Access access;
    private final Map<String, String> headers;
    private final @Nullable String secret;
    private @Nullable Endpoint endpoint;

    /** Throws {@link IllegalArgumentException}, with a message for the user, if the address is none. */
    Webhook(String to, Section keys, Path base) {
        Matcher parts = Pattern.compile("(https?://[^/?#]+)([^#]*)").matcher(to.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(FORM);
        }
        Address.Web web = Address.Web.parse(parts.group(1), FORM);
        try {
            url = URI.create(web.server() + parts.group(2));
        } catch (IllegalArgumentException quotesTheText) {
            throw new IllegalArgumentException(FORM);
        }
        keys.refuse("goes with a mailto: address", "smtp", "from");
        format = keys.get("format").flatMap(value -> value.choice(Format.class)).orElse(Format.JSON);
        access = Access.read(web, keys, base);
        headers = keys.texts("headers");
        headers.forEach((name, value) -> {
            if (!name.matches("(?i)(?!(connection|content-length|expect|host|upgrade)$)[\\w-]+")
                    || !value.matches("\\p{Print}*")) {
                keys.problem("the header " + Words.quoted(name) + " cannot be set, or its value is not plain ASCII");
            }
        });
        if (format != Format.DINGTALK) {
            keys.refuse("goes with format: dingtalk", "secret");
        }
        secret = format == Format.DINGTALK
                ? keys.get("secret")
                        .flatMap(Value::text)
                        .filter(text -> !text.isEmpty())
                        .orElse(null)
                : null;
    }

    @Override
    public void deliver(Alert alert, Duration patience) {
        if (endpoint == null) {
            endpoint = new Endpoint(url, access, "send the alert to " + this);
        }
        HttpRequest.Builder request = endpoint.request(signature())
                .header("Content-Type", "application/json; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofString(MetricJson.text(body(alert))));
        headers.forEach(request::setHeader);
        try {
            Endpoint.Reply reply = endpoint.persist(request.build(), patience, "", this::busy);
            if (!reply.isSuccess() || (format == Format.DINGTALK && !hasCode(reply, 0))) {
                String words = Words.shortened(withoutSecrets(reply.body()).strip(), 200);
                throw endpoint.failure("status " + reply.status() + (words.isEmpty() ? "" : ", " + words));
            }
        } catch (RunException e) {
            throw new RunException(withoutSecrets(String.valueOf(e.getMessage())));
        }
    }

    private Optional<String> busy(Endpoint.Reply reply) {
        return format == Format.DINGTALK && hasCode(reply, -1)
                ? Optional.of("DingTalk is busy (errcode -1)")
                : Endpoint.busy(reply);
    }

    /** DingTalk answers 200 whatever it makes of a message, and gives its verdict as {@code errcode}. */
    private static boolean hasCode(Endpoint.Reply reply, int code) {
        return Pattern.compile("\"errcode\"\\s*:\\s*\"?" + code + "\\b")
                .matcher(reply.body())
                .find();
    }

    private Metrics body(Alert alert) {
        String text = alert.text(LONGEST_TEXT);
        return switch (format) {
            case JSON ->
                ((Metrics) safe(MetricJson.read(alert.result())))
                        .put("event", Metric.of(Spelling.fold(alert.event().name())))
                        .put("title", Metric.of(alert.title()))
                        .put("text", Metric.of(alert.text(Integer.MAX_VALUE)));
            // These three signs are how a text would mention a channel or hide a link.
            case SLACK ->
                new Metrics()
                        .put(
                                "text",
                                Metric.of(text.replace("&", "&amp;")
                                        .replace("<", "&lt;")
                                        .replace(">", "&gt;")))
                        .put("mrkdwn", new Metric.Flag(false))
                        .put("unfurl_links", new Metric.Flag(false))
                        .put("unfurl_media", new Metric.Flag(false));
            case DINGTALK ->
                new Metrics()
                        .put("msgtype", Metric.of("text"))
                        .put("text", new Metrics().put("content", Metric.of(text)));
        };
    }

    private static Metric safe(Metric value) {
        if (value instanceof Metrics members) {
            Metrics safe = new Metrics();
            members.entries().forEach((name, member) -> safe.put(Words.safe(name), safe(member)));
            return safe;
        }
        if (value instanceof Metric.Series series) {
            return new Metric.Series(series.items().stream().map(Webhook::safe).toList());
        }
        return value instanceof Metric.Text text ? Metric.of(Words.safe(text.value())) : value;
    }

    /** What DingTalk wants after the address of a robot that has a secret. It holds for an hour. */
    private String signature() {
        if (secret == null) {
            return "";
        }
        long now = System.currentTimeMillis();
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), mac.getAlgorithm()));
            String sign = Base64.getEncoder().encodeToString(mac.doFinal((now + "\n" + secret).getBytes(UTF_8)));
            return (url.getRawQuery() == null ? "?" : "&") + "timestamp=" + now + "&sign="
                    + URLEncoder.encode(sign, UTF_8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private String withoutSecrets(String text) {
        String parts = String.join(
                " ",
                url.getRawPath(),
                url.getPath(),
                url.getRawQuery(),
                url.getQuery(),
                String.join(" ", headers.values()));
        return Stream.of(parts.split("[/&= ]", -1))
                .filter(part -> part.length() >= SHORTEST_SECRET)
                .reduce(access.withoutSecrets(text), (safe, part) -> safe.replace(part, "***"));
    }

    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getRawAuthority() + "/…";
    }
}
