package dq.alert;


import dq.Address;
import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.http.Access;
import dq.http.Endpoint;
import dq.result.MetricJson;
import dq.rule.Section;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Posts alerts. Whoever has a webhook's path and query can post to it, so both are secrets. */
final class Webhook implements Channel {

    /** Shorter parts of an address are words like "send", which a server's answer may hold too. */
    private static final int SHORTEST_SECRET = 8;

    private static final String FORM =
            "an alert goes to http://…, https://… or mailto:…, with %XX for spaces and signs";

    private final URI url;
    private final WebhookFormat format;
    private final Access access;
    private final Map<String, String> headers;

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
        format = keys.get("format")
                .flatMap(value ->
                        value.as(name -> Spelling.choice("format", name, WebhookFormat.ALL, Map.Entry::getKey)))
                .orElse(WebhookFormat.ALL.get(0))
                .getValue()
                .apply(keys);
        access = Access.read(web, keys, base);
        headers = keys.texts("headers");
        headers.forEach((name, value) -> {
            if (!name.matches("(?i)(?!(connection|content-length|expect|host|upgrade)$)[\\w-]+")
                    || !value.matches("\\p{Print}*")) {
                keys.problem("the header " + Words.quoted(name) + " cannot be set, or its value is not plain ASCII");
            }
        });
        keys.refuseUnasked("goes with format: dingtalk", "secret");
    }

    @Override
    public void deliver(Alert alert, Duration patience) {
        if (endpoint == null) {
            endpoint = new Endpoint(url, access, "send the alert to " + this);
        }
        String query = format.query();
        HttpRequest.Builder request = endpoint.request(
                        query.isEmpty() ? "" : (url.getRawQuery() == null ? "?" : "&") + query)
                .header("Content-Type", "application/json; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofString(MetricJson.text(format.body(alert))));
        headers.forEach(request::setHeader);
        try {
            Endpoint.Reply reply = endpoint.persist(request.build(), patience, "", format::busy);
            if (!format.isAccepted(reply)) {
                String words = Words.shortened(withoutSecrets(reply.body()).strip(), 200);
                throw endpoint.failure("status " + reply.status() + (words.isEmpty() ? "" : ", " + words));
            }
        } catch (RunException e) {
            throw new RunException(withoutSecrets(String.valueOf(e.getMessage())));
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
