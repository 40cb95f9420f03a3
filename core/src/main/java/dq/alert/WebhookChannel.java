package dq.alert;

import dq.RunException;
import dq.Secrets;
import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.http.Endpoint;
import dq.http.HttpCredentials;
import dq.io.Address;
import dq.result.MetricJson;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Posts alerts to a webhook. Anyone who knows the URL's path and query can post to it, so both are secrets. */
final class WebhookChannel implements AlertChannel {

    /** A format's name in a rule file, the function that reads the format's own keys, and the list of those keys. */
    private record Type(String name, Function<Section, WebhookFormat> reader, List<Key> keys) {}

    /** The supported formats. The first is the default. */
    private static final List<Type> FORMATS = List.of(
            new Type("json", keys -> new JsonWebhookFormat(), List.of()),
            new Type("slack", keys -> new SlackFormat(), List.of()),
            new Type("teams", keys -> new TeamsFormat(), List.of()),
            new Type("pagerduty", PagerDutyFormat::new, PagerDutyFormat.KEYS),
            new Type("dingtalk", DingTalkFormat::new, DingTalkFormat.KEYS));

    /** Shorter parts of an address are words like "send", which a server's answer may hold too. */
    private static final int MIN_SECRET_LENGTH = 8;

    private static final String FORM =
            "an alert goes to http://…, https://… or mailto:…, with %XX for spaces and signs";

    private final URI url;
    private final WebhookFormat format;
    private final String secret;
    private final HttpCredentials credentials;
    private final Map<String, String> headers;

    private @Nullable Endpoint endpoint;

    /** Throws {@link IllegalArgumentException}, with a message for the user, if the address is invalid. */
    WebhookChannel(String to, Section keys, Path base) {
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
                .flatMap(value -> value.as(name -> Spelling.choice("format", name, FORMATS, Type::name)))
                .orElse(FORMATS.get(0))
                .reader()
                .apply(keys);
        credentials = HttpCredentials.read(web, keys, base);
        headers = keys.texts("headers");
        headers.forEach((name, value) -> {
            if (!name.matches("(?i)(?!(connection|content-length|expect|host|upgrade)$)[\\w-]+")
                    || !value.matches("\\p{Print}*")) {
                keys.problem("the header " + Words.quoted(name) + " cannot be set, or its value is not plain ASCII");
            }
        });
        keys.refuseUnasked("goes with format: dingtalk or pagerduty", "secret");
        secret = keys.has("secret")
                ? keys.get("secret").flatMap(ConfigValue::text).orElse("")
                : "";
    }

    @Override
    public boolean resolves() {
        return format instanceof PagerDutyFormat;
    }

    static List<Key> keys() {
        return Key.join(
                FORMATS.stream().flatMap(format -> format.keys().stream()).toList(),
                Key.of("format", Key.Choice.of(FORMATS, Type::name), "The body of a webhook's request. Default: json."),
                Key.settings("headers", "More HTTP headers."));
    }

    @Override
    public void deliver(Alert alert, Duration retryTimeout) {
        if (endpoint == null) {
            endpoint = new Endpoint(url, credentials, "send the alert to " + this);
        }
        String query = format.query();
        HttpRequest.Builder request = endpoint.request(
                        query.isEmpty() ? "" : (url.getRawQuery() == null ? "?" : "&") + query)
                .header("Content-Type", "application/json; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofString(MetricJson.text(format.body(alert))));
        headers.forEach(request::setHeader);
        try {
            Endpoint.Reply reply = endpoint.sendWithRetries(request.build(), retryTimeout, "", format::busy);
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
                secret,
                url.getRawPath(),
                url.getPath(),
                url.getRawQuery(),
                url.getQuery(),
                String.join(" ", headers.values()));
        return Secrets.mask(
                Stream.of(parts.split("[/&= ]", -1))
                        .filter(part -> part.length() >= MIN_SECRET_LENGTH)
                        .toList(),
                credentials.withoutSecrets(text));
    }

    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getRawAuthority() + "/…";
    }
}
