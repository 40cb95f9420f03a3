package dq.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.Retries;
import dq.RunException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A client for one HTTP server. Calls block, and fail with a {@link RunException}. Not thread-safe. */
public final class Endpoint {

    /** The cap on {@code Retry-After}, so that a server cannot silence a stream's alerts for days. */
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

    /** A server's response, with the delay that its {@code Retry-After} header asks for, or zero. */
    public record Reply(int status, String body, Duration retryAfter) {
        public boolean isSuccess() {
            return status / 100 == 2;
        }
    }

    private final URI server;
    private final HttpCredentials credentials;
    private final String action;
    private @Nullable HttpClient http;

    /** The {@link System#nanoTime} before which the server wants no requests. It also applies to later calls. */
    private long notBefore = System.nanoTime();

    private String whyBusy = "";

    /** Takes an action, such as "send the alert", that follows the word "Cannot" in error messages. */
    public Endpoint(URI server, HttpCredentials credentials, String action) {
        this.server = server;
        this.credentials = credentials;
        this.action = action;
    }

    /** Encodes a name as one segment of a URL path. */
    public static String encoded(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    public HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + path));
        credentials.authorization().ifPresent(value -> request.header("Authorization", value));
        return request;
    }

    /** Builds an exception with no cause, as {@code --verbose} would print it and it may quote the server. */
    public RunException failure(String reason) {
        return new RunException("Cannot " + action + ": " + credentials.withoutSecrets(reason));
    }

    /** Sends a request, which must be idempotent, retrying until the timeout while the server is down or busy. */
    public Reply sendWithRetries(HttpRequest request, Duration retryTimeout) {
        return sendWithRetries(request, retryTimeout, "", Endpoint::busy);
    }

    /** Returns the reason to retry the request, or nothing if the reply is final. */
    public static Optional<String> busy(Reply reply) {
        return Optional.of(reply).filter(any -> !any.isSuccess()).flatMap(IndexResponse::busy);
    }

    /**
     * Sends a request with retries, to a server that has its own ways of saying that it is busy.
     *
     * @param givingUp text to append to the error message when the timeout is reached
     */
    public Reply sendWithRetries(
            HttpRequest request, Duration retryTimeout, String givingUp, Function<Reply, Optional<String>> busy) {
        long deadline = System.nanoTime() + retryTimeout.toNanos();
        return Retries.within(
                retryTimeout,
                () -> {
                    if (notBefore - System.nanoTime() > 0 && notBefore - deadline > 0) {
                        throw outage(whyBusy + ", and asks to be left alone for longer than dq waits" + givingUp);
                    }
                    TimeUnit.NANOSECONDS.sleep(notBefore - System.nanoTime());
                    Reply reply = exchange(request);
                    Optional<String> why = busy.apply(reply);
                    if (why.isPresent()) {
                        whyBusy = why.get();
                        notBefore = System.nanoTime() + reply.retryAfter().toNanos();
                        throw new Retries.TransientException(whyBusy);
                    }
                    return reply;
                },
                reason -> outage(reason + givingUp));
    }

    /** Builds the exception for a server that stayed down or busy. Its cause says that a later call may succeed. */
    private RunException outage(String reason) {
        String message = String.valueOf(failure(reason).getMessage());
        return new RunException(message, new Retries.TransientException(message));
    }

    /** Reads {@code Retry-After}, which is a number of seconds or an HTTP date. */
    static Duration retryAfter(String header, Instant now) {
        try {
            Duration asked = header.matches("\\d{1,9}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(now, DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
            return asked.isNegative() ? Duration.ZERO : Collections.min(List.of(asked, MAX_RETRY_AFTER));
        } catch (DateTimeParseException neither) {
            return Duration.ZERO;
        }
    }

    /** Sends once, with an overall timeout. A request's own timeout ends at the headers and misses a stalled body. */
    private Reply exchange(HttpRequest request) throws InterruptedException {
        Future<HttpResponse<String>> pending = http().sendAsync(request, HttpResponse.BodyHandlers.ofString());
        try {
            HttpResponse<String> response = pending.get(ANSWER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            return new Reply(
                    response.statusCode(),
                    response.body(),
                    response.headers()
                            .firstValue("Retry-After")
                            .map(header -> retryAfter(header, Instant.now()))
                            .orElse(Duration.ZERO));
        } catch (TimeoutException e) {
            throw new Retries.TransientException("the server does not answer");
        } catch (ExecutionException e) {
            throw new Retries.TransientException(trouble(Objects.requireNonNullElse(e.getCause(), e)));
        } finally {
            pending.cancel(true);
        }
    }

    private String trouble(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException || cause instanceof CertPathBuilderException) {
                throw failure(
                        "its certificate is not trusted (" + cause.getMessage() + "); ca-file names a private CA");
            }
            if (cause instanceof SSLException
                    && String.valueOf(cause.getMessage()).matches(".*fatal alert: .*(certificate|unknown_ca).*")) {
                throw failure("it wants a client certificate that it trusts (" + cause.getMessage()
                        + "); keystore-file names one");
            }
            if (cause instanceof UnresolvedAddressException) {
                return "the host name is unknown";
            }
        }
        return failure instanceof ConnectException
                ? "the server does not answer"
                : "the connection failed (" + Objects.requireNonNullElse(failure.getMessage(), "no reason given")
                        + "); check http or https in the address";
    }

    private HttpClient http() {
        if (http == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
            credentials.tls().ifPresent(builder::sslContext);
            http = builder.build();
        }
        return http;
    }
}
