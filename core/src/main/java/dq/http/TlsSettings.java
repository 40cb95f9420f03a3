package dq.http;

import dq.RunException;
import dq.config.ConfigValue;
import dq.config.Section;
import dq.io.Address;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The certificates that a client trusts and presents. Not a record, whose {@code toString} would show the password. */
final class TlsSettings {
    private final @Nullable Path authorities;
    private final @Nullable Path keystore;
    private final String password;

    TlsSettings(@Nullable Path authorities, @Nullable Path keystore, String password) {
        this.authorities = authorities;
        this.keystore = keystore;
        this.password = password;
    }

    static TlsSettings read(Address.Web server, Section keys, Path base) {
        if (!server.server().getScheme().equals("https")) {
            keys.refuse("needs an https address", "ca-file", "keystore-file", "keystore-password");
            return new TlsSettings(null, null, "");
        }
        if (!keys.has("keystore-file")) {
            keys.refuse("goes with keystore-file", "keystore-password");
        }
        return new TlsSettings(
                keys.get("ca-file").flatMap(value -> value.as(base::resolve)).orElse(null),
                keys.get("keystore-file")
                        .flatMap(value -> value.as(base::resolve))
                        .orElse(null),
                keys.get("keystore-password").flatMap(ConfigValue::text).orElse(""));
    }

    /** Returns the TLS context, or nothing if Java's default will do. */
    Optional<SSLContext> context() {
        if (authorities == null && keystore == null) {
            return Optional.empty();
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    keystore == null ? null : identity(keystore),
                    authorities == null ? null : trusting(authorities),
                    null);
            return Optional.of(context);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static TrustManager[] trusting(Path authorities) {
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
            return managers.getTrustManagers();
        } catch (IOException e) {
            throw RunException.of("read the ca-file " + authorities, e);
        } catch (GeneralSecurityException e) {
            throw new RunException(unusable, e);
        }
    }

    private KeyManager[] identity(Path file) {
        String unusable = "The keystore-file " + file + " is no PKCS #12 or JKS file that keystore-password opens";
        try {
            // Java's PKCS #12 type reads JKS too.
            KeyStore keys = KeyStore.getInstance("PKCS12");
            keys.load(new ByteArrayInputStream(Files.readAllBytes(file)), password.toCharArray());
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(keys, password.toCharArray());
            return managers.getKeyManagers();
        } catch (FileSystemException e) {
            throw RunException.of("read the keystore-file " + file, e);
        } catch (IOException | GeneralSecurityException e) {
            throw new RunException(unusable, e);
        }
    }
}
