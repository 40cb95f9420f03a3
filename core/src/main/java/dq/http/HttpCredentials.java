package dq.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.RunException;
import dq.Secrets;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The login and trusted certificates for an HTTP server. Not a record, whose {@code toString} would show secrets. */
public final class HttpCredentials {
    public static final List<Key> KEYS = List.of(
            Key.text("user", "The user, for basic authentication."),
            Key.text("password", "The password, for basic authentication."),
            Key.text("api-key", "The encoded key, or ID:KEY."),
            Key.text("ca-file", "PEM certificates to trust, in place of Java's."));

    private final @Nullable String authorization;
    private final List<String> secrets;
    private final @Nullable Path authorities;

    private HttpCredentials(@Nullable String authorization, List<String> secrets, @Nullable Path authorities) {
        this.authorization = authorization;
        this.secrets = secrets;
        this.authorities = authorities;
    }

    public static HttpCredentials read(Address.Web server, Section keys, Path base) {
        Optional<ConfigValue> user = keys.get("user");
        Optional<ConfigValue> password = keys.get("password");
        Optional<ConfigValue> apiKey = keys.get("api-key");
        if (user.isPresent() != password.isPresent()) {
            keys.problem("user and password go together");
        }
        if (Stream.of(Optional.ofNullable(server.login()), user, apiKey)
                        .filter(Optional::isPresent)
                        .count()
                > 1) {
            keys.problem("give only one of: user and password, api-key, or credentials in the address");
        }
        Path authorities = null;
        if (server.server().getScheme().equals("https")) {
            authorities = keys.get("ca-file")
                    .flatMap(value -> value.as(base::resolve))
                    .orElse(null);
        } else {
            keys.refuse("needs an https address", "ca-file");
        }
        Optional<String> key = apiKey.flatMap(value -> value.as(HttpCredentials::encodedKey));
        if (key.isPresent()) {
            return new HttpCredentials("ApiKey " + key.get(), List.of(key.get()), authorities);
        }
        Address.Login login = user.flatMap(ConfigValue::text)
                .flatMap(name -> password.flatMap(ConfigValue::text).map(secret -> new Address.Login(name, secret)))
                .orElse(server.login());
        return of(login, authorities);
    }

    public static HttpCredentials of(Address.@Nullable Login login, @Nullable Path authorities) {
        if (login == null) {
            return new HttpCredentials(null, List.of(), authorities);
        }
        String token = base64(login.user() + ":" + login.password());
        return new HttpCredentials("Basic " + token, List.of(token, login.password()), authorities);
    }

    /** Validates and encodes an API key. The HTTP client's own error for an invalid header would quote the key. */
    private static String encodedKey(String text) {
        String key = text.strip();
        if (!key.matches("\\p{Graph}+")) {
            throw new IllegalArgumentException("api-key must be the encoded key, or ID:KEY");
        }
        return key.contains(":") ? base64(key) : key;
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

    /** Returns a TLS context that trusts only the certificates in {@code ca-file}, or nothing if none is given. */
    public Optional<SSLContext> trust() {
        if (authorities == null) {
            return Optional.empty();
        }
        String unusable = "The ca-file " + authorities + " holds no certificate in PEM or DER form";
        try (InputStream in = Files.newInputStream(authorities)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("ca-" + trusted.size(), certificate);
            }
            if (trusted.size() == 0) {
                throw new RunException(unusable);
            }
            TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return Optional.of(context);
        } catch (IOException e) {
            throw RunException.of("read the ca-file " + authorities, e);
        } catch (GeneralSecurityException e) {
            throw new RunException(unusable, e);
        }
    }
}
