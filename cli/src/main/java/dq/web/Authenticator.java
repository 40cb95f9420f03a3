package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import dq.Spelling;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may read the dashboard. If no token is set, it admits requests addressed to a loopback host name. */
final class Authenticator {
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)(([\\w-]+\\.)*localhost|127(\\.\\d+){3}|\\[(::|(0:){7})1])(:\\d+)?");

    private final @Nullable String token;

    Authenticator(@Nullable String token) {
        this.token = token;
    }

    /** Throws an {@link HttpException} unless the request is allowed. */
    void admit(Headers request) {
        if (token == null) {
            // Guard against DNS rebinding, where another site points its name at this host to read the responses.
            if (!LOOPBACK.matcher(Objects.requireNonNullElse(request.getFirst("Host"), "localhost"))
                    .matches()) {
                throw new HttpException(403, "Without a token, dq serve answers only as localhost. Set DQ_TOKEN.");
            }
        } else if (!MessageDigest.isEqual(
                offered(Objects.requireNonNullElse(request.getFirst("Authorization"), ""))
                        .getBytes(UTF_8),
                token.getBytes(UTF_8))) {
            throw new HttpException(401, "Give the token as a bearer token, or as the password of any user.");
        }
    }

    private static String offered(String authorization) {
        String credentials =
                authorization.substring(authorization.indexOf(' ') + 1).strip();
        String scheme = Spelling.fold(authorization);
        if (scheme.startsWith("bearer ")) {
            return credentials;
        }
        try {
            String login =
                    scheme.startsWith("basic ") ? new String(Base64.getDecoder().decode(credentials), UTF_8) : "";
            return login.substring(login.indexOf(':') + 1);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}
