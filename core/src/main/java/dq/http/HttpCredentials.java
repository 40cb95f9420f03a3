package dq.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Secrets;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The login and the certificates for an HTTP server. Not a record, whose {@code toString} would show secrets. */
public final class HttpCredentials {
    public static final List<Key> KEYS = List.of(
            Key.text("user", "The user, for basic authentication."),
            Key.text("password", "The password, for basic authentication."),
            Key.text("api-key", "The encoded key, or ID:KEY."),
            Key.text("bearer-token", "A token, such as an OAuth access token."),
            Key.text("ca-file", "PEM certificates to trust, in place of Java's."),
            Key.text("keystore-file", "A PKCS #12 or JKS file with the client's certificate and key."),
            Key.text("keystore-password", "The password of keystore-file."));

    private final @Nullable String authorization;
    private final List<String> secrets;
    private final TlsSettings tls;

    private HttpCredentials(@Nullable String authorization, List<String> secrets, TlsSettings tls) {
        this.authorization = authorization;
        this.secrets = secrets;
        this.tls = tls;
    }

    /** Reads the {@link #KEYS}, for a server that takes an API key as Elasticsearch does. */
    public static HttpCredentials read(Address.Web server, Section keys, Path base) {
        return read(server, keys, base, "ApiKey");
    }

    /** Reads the {@link #KEYS}, for a server that takes an API key under the given authorization scheme. */
    public static HttpCredentials read(Address.Web server, Section keys, Path base, String apiKeyScheme) {
        Optional<ConfigValue> user = keys.get("user");
        Optional<ConfigValue> password = keys.get("password");
        if (user.isPresent() != password.isPresent()) {
            keys.problem("user and password go together");
        }
        if (Stream.of(server.login() != null, user.isPresent(), keys.has("api-key"), keys.has("bearer-token"))
                        .filter(given -> given)
                        .count()
                > 1) {
            keys.problem("give only one of: user and password, api-key, bearer-token, or credentials in the address");
        }
        TlsSettings tls = TlsSettings.read(server, keys, base);
        Optional<String> key = keys.get("api-key").flatMap(value -> value.as(text -> headerValue("api-key", text)));
        Optional<String> token =
                keys.get("bearer-token").flatMap(value -> value.as(text -> headerValue("bearer-token", text)));
        if (key.isPresent()) {
            String encoded = key.get().contains(":") ? base64(key.get()) : key.get();
            String secret = key.get().substring(key.get().indexOf(':') + 1);
            return new HttpCredentials(apiKeyScheme + " " + encoded, List.of(encoded, secret), tls);
        } else if (token.isPresent()) {
            return new HttpCredentials("Bearer " + token.get(), List.of(token.get()), tls);
        }
        Address.Login login = user.flatMap(ConfigValue::text)
                .flatMap(name -> password.flatMap(ConfigValue::text).map(secret -> new Address.Login(name, secret)))
                .orElse(server.login());
        return basic(login, tls);
    }

    public static HttpCredentials of(Address.@Nullable Login login, @Nullable Path authorities) {
        return basic(login, new TlsSettings(authorities, null, ""));
    }

    private static HttpCredentials basic(Address.@Nullable Login login, TlsSettings tls) {
        if (login == null) {
            return new HttpCredentials(null, List.of(), tls);
        }
        String token = base64(login.user() + ":" + login.password());
        return new HttpCredentials("Basic " + token, List.of(token, login.password()), tls);
    }

    /** Validates a key's text for use in a header. The HTTP client's own error for an invalid one would quote it. */
    public static String headerValue(String key, String text) {
        if (!text.strip().matches("\\p{Graph}+")) {
            throw new IllegalArgumentException(key + " must be one word of ASCII letters, digits and signs");
        }
        return text.strip();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    Optional<String> authorization() {
        return Optional.ofNullable(authorization);
    }

    /** Masks the secrets in text from a server, which may echo the request. */
    public String withoutSecrets(String text) {
        return Secrets.mask(secrets, text);
    }

    /** Returns the TLS context of {@code ca-file} and {@code keystore-file}, or nothing if neither is given. */
    public Optional<SSLContext> tls() {
        return tls.context();
    }
}
