package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.http.Endpoint;
import dq.result.Metric;
import dq.result.Metrics;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Posts text to a DingTalk custom robot. The robot always answers 200, and reports errors in {@code errcode}. */
final class DingTalkFormat implements WebhookFormat {
    static final List<Key> KEYS = List.of(Key.text("secret", "The secret that signs a DingTalk message."));

    private final String secret;

    DingTalkFormat(Section keys) {
        secret = keys.get("secret").flatMap(ConfigValue::text).orElse("");
    }

    @Override
    public Metrics body(Alert alert) {
        return new Metrics()
                .put("msgtype", Metric.of("text"))
                .put("text", new Metrics().put("content", Metric.of(alert.text(MAX_TEXT_LENGTH))));
    }

    /** Returns the signature parameters if the robot has a secret. A signature is valid for an hour. */
    @Override
    public String query() {
        if (secret.isEmpty()) {
            return "";
        }
        long now = System.currentTimeMillis();
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), mac.getAlgorithm()));
            String sign = Base64.getEncoder().encodeToString(mac.doFinal((now + "\n" + secret).getBytes(UTF_8)));
            return "timestamp=" + now + "&sign=" + URLEncoder.encode(sign, UTF_8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean isAccepted(Endpoint.Reply reply) {
        return reply.isSuccess() && hasCode(reply, 0);
    }

    @Override
    public Optional<String> busy(Endpoint.Reply reply) {
        return hasCode(reply, -1) ? Optional.of("DingTalk is busy (errcode -1)") : Endpoint.busy(reply);
    }

    private static boolean hasCode(Endpoint.Reply reply, int code) {
        return Pattern.compile("\"errcode\"\\s*:\\s*\"?" + code + "\\b")
                .matcher(reply.body())
                .find();
    }
}
