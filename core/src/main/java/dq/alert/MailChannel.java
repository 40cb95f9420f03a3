package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dq.Retries;
import dq.RunException;
import dq.Words;
import dq.config.Key;
import dq.config.Section;
import dq.http.HttpCredentials;
import dq.io.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Sends alerts as plain-text e-mail. */
final class MailChannel implements AlertChannel {
    static final List<Key> KEYS = List.of(
            Key.text("smtp", "smtp://USER:PASSWORD@HOST:PORT, or smtps://…"),
            Key.text("from", "The sender of the mail."));

    private static final String FORM =
            "smtp is smtp://HOST:PORT, or smtps://USER:PASSWORD@HOST:PORT, with %XX for signs in the password";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private record Server(boolean tls, String host, int port, Address.@Nullable Login login) {}

    private final List<InternetAddress> recipients;
    private final InternetAddress from;
    private final Server server;
    private final HttpCredentials credentials;

    /** Throws {@link IllegalArgumentException}, with a message for the user, if the address is invalid. */
    MailChannel(String to, Section keys, Path base) {
        recipients = Stream.of(to.substring("mailto:".length()).split(",", -1))
                .map(MailChannel::address)
                .toList();
        keys.refuse("goes with a webhook", "format", "headers", "secret");
        server = keys.require("smtp")
                .flatMap(value -> value.as(MailChannel::server))
                .orElse(new Server(false, "", 0, null));
        Address.Login login = server.login();
        from = keys.get("from")
                .flatMap(value -> value.as(MailChannel::address))
                .orElseGet(() -> address(
                        login != null && login.user().matches("[\\w.+-]+@[\\w.-]*\\w")
                                ? login.user()
                                : recipients.get(0).getAddress().replaceFirst(".*@", "dq@")));
        credentials = HttpCredentials.of(
                login,
                keys.get("ca-file").flatMap(value -> value.as(base::resolve)).orElse(null));
    }

    private static InternetAddress address(String text) {
        try {
            InternetAddress address = new InternetAddress(text.strip(), true);
            if (text.contains("?") || !Words.safe(text).equals(text)) {
                throw new AddressException();
            }
            address.setPersonal(address.getPersonal(), UTF_8.name());
            return address;
        } catch (AddressException | IOException e) {
            throw new IllegalArgumentException(Words.quoted(text) + " is no e-mail address", e);
        }
    }

    private static Server server(String text) {
        if (!text.matches("(?s)smtps?://.*")) {
            throw new IllegalArgumentException(FORM);
        }
        Address.Web web = Address.Web.parse(text.replaceFirst("smtp", "http"), FORM);
        boolean tls = text.startsWith("smtps");
        int port = web.server().getPort();
        return new Server(tls, web.server().getHost(), port >= 0 ? port : tls ? 465 : 25, web.login());
    }

    @Override
    public void deliver(Alert alert, Duration retryTimeout) {
        Retries.within(
                retryTimeout,
                () -> {
                    try {
                        send(alert);
                        return true;
                    } catch (MessagingException e) {
                        List<Throwable> causes = Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                                .toList();
                        throw causes.stream().anyMatch(MailChannel::isFinal)
                                ? failure(reason(causes))
                                : new Retries.TransientException(reason(causes));
                    }
                },
                this::failure);
    }

    private RunException failure(String reason) {
        return new RunException("Cannot send the alert to " + this + ": " + credentials.withoutSecrets(reason));
    }

    private void send(Alert alert) throws MessagingException {
        MimeMessage message = new MimeMessage(Session.getInstance(settings()));
        message.setFrom(from);
        message.setRecipients(Message.RecipientType.TO, recipients.toArray(InternetAddress[]::new));
        message.setSubject(Words.shortened(alert.title(), 150), UTF_8.name());
        message.setHeader("Auto-Submitted", "auto-generated");
        message.setText(alert.text(Integer.MAX_VALUE) + "\n", UTF_8.name());
        Address.Login login = server.login();
        if (login == null) {
            Transport.send(message);
        } else {
            Transport.send(message, login.user(), login.password());
        }
    }

    private Properties settings() {
        Properties settings = new Properties();
        settings.put("mail.from", from.getAddress());
        // Require TLS for a login to any host but this one, so that no password crosses a network unencrypted.
        boolean local = server.host().matches("localhost|127(\\.\\d+){3}|\\[::1]");
        Map.of(
                        "host", server.host(),
                        "port", server.port(),
                        "ssl.enable", server.tls(),
                        "ssl.checkserveridentity", true,
                        "starttls.enable", !local,
                        "starttls.required", !local && !server.tls() && server.login() != null,
                        "sendpartial", true,
                        "connectiontimeout", TIMEOUT.toMillis(),
                        "timeout", TIMEOUT.toMillis())
                .forEach((name, value) -> settings.put("mail.smtp." + name, value.toString()));
        credentials.tls().ifPresent(trust -> {
            settings.put("mail.smtp.ssl.socketFactory", trust.getSocketFactory());
            settings.put("mail.smtp.socketFactory.fallback", "false");
        });
        return settings;
    }

    /** Returns whether a retry would only fail again, or would reach some recipients twice. */
    private static boolean isFinal(Throwable failure) {
        if (failure instanceof SMTPSendFailedException refused) {
            return refused.getReturnCode() >= 500
                    || (refused.getValidSentAddresses() != null && refused.getValidSentAddresses().length > 0);
        }
        return failure instanceof AuthenticationFailedException
                || failure instanceof CertificateException
                || (failure instanceof SMTPAddressFailedException refused && refused.getReturnCode() >= 500);
    }

    private static String reason(List<Throwable> causes) {
        Throwable last = causes.get(causes.size() - 1);
        if (last instanceof UnknownHostException) {
            return "the host name is unknown";
        }
        String reason = String.valueOf(last.getMessage()).strip().replaceAll("\\s+", " ");
        return causes.stream().anyMatch(SSLHandshakeException.class::isInstance)
                ? "TLS failed (" + reason + "); ca-file names a private CA"
                : reason;
    }

    @Override
    public String toString() {
        return recipients.stream().map(InternetAddress::getAddress).collect(joining(", ")) + " through " + server.host()
                + ":" + server.port();
    }
}
