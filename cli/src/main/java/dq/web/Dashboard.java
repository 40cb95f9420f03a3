package dq.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dq.RunException;
import dq.Spelling;
import dq.Tasks;
import dq.Words;
import dq.io.Address;
import dq.result.Result;
import dq.serve.ServedJob;
import dq.sink.FileNames;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The read-only HTTP server of {@code dq serve}. */
public final class Dashboard implements AutoCloseable {
    private static final int THREADS = 16;
    private static final String HTML = "text/html";
    private static final String JSON = "application/json";
    private static final Pattern JOB =
            Pattern.compile("(?:/api)?/jobs/([^/]+)(/runs(?:/(-?\\d{1,18})(?:/([^/]+)\\.(csv|jsonl))?)?)?");

    /** An answer. The body of a redirect is its address. */
    private record Reply(int status, String type, String body) {
        Reply(String type, String body) {
            this(200, type, body);
        }
    }

    private final List<ServedJob> jobs;
    private final Authenticator authenticator;
    private final Clock clock;
    private final HttpServer server;
    private final ExecutorService threads = Tasks.pool("http", THREADS);

    /** Starts the server, or throws a {@link RunException} if it cannot listen on the address. */
    public Dashboard(InetSocketAddress address, @Nullable String token, List<ServedJob> jobs, Clock clock) {
        this.jobs = jobs;
        this.clock = clock;
        authenticator = new Authenticator(token);
        // Limit a request to 30 seconds, or clients that never finish their requests would hold every thread.
        System.setProperty("sun.net.httpserver.maxReqTime", "30");
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new RunException(
                    "Cannot listen on " + address.getHostString() + ":" + address.getPort() + ": " + e.getMessage()
                            + "; --host and --port choose another address",
                    e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = answer(exchange);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", reply.type() + "; charset=utf-8");
            headers.set("Cache-Control", "no-store");
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Allow", "GET, HEAD");
            if (reply.status() == 308) {
                headers.set("Location", reply.body());
            }
            if (reply.status() == 401) {
                headers.set("WWW-Authenticate", "Basic realm=\"dq\"");
            }
            byte[] body = exchange.getRequestMethod().equals("HEAD")
                    ? new byte[0]
                    : reply.body().getBytes(UTF_8);
            exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Reply answer(HttpExchange exchange) {
        String path = exchange.getRequestURI().getRawPath();
        try {
            if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                throw new HttpException(405, "The dashboard is read-only.");
            }
            if (path.equals("/health")) {
                return new Reply(JSON, "{\"status\":\"up\"}\n");
            }
            authenticator.admit(exchange.getRequestHeaders());
            return route(path, exchange.getRequestURI().getRawQuery());
        } catch (HttpException e) {
            return error(path, e.status, String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            return error(path, 500, RunException.describe(e));
        }
    }

    private static Reply error(String path, int status, String message) {
        String root = "./" + "../".repeat(Math.max(0, path.split("/", -1).length - 2));
        return path.startsWith("/api")
                ? new Reply(status, JSON, Api.error(message))
                : new Reply(
                        status,
                        HTML,
                        new MessagePage("Error " + status, message)
                                .page("error", List.of(new Templates.Link("Jobs", root))));
    }

    private Reply route(String path, @Nullable String query) {
        return switch (path) {
            case "/" ->
                new Reply(HTML, Pages.overview(statuses(JobCard.STRIP), LabelFilter.parse(query), clock.instant()));
            case "/metrics" -> new Reply(Gauges.TYPE, Gauges.of(statuses(1)));
            case "/api", "/api/", "/api/jobs" ->
                new Reply(JSON, Api.jobs(LabelFilter.parse(query).apply(statuses(JobCard.STRIP))));
            // The pages' links are relative, so they need the address without its last slash.
            default ->
                path.matches("(/api)?/jobs(/.*[^/])?/") || path.equals("/jobs")
                        ? new Reply(
                                308,
                                "text/plain",
                                (path.equals("/jobs")
                                                ? "./"
                                                : path.equals("/jobs/")
                                                        ? "../"
                                                        : "../" + path.replaceFirst(".*/(.+)/", "$1"))
                                        + (query == null ? "" : "?" + query))
                        : routeJob(path, QueryString.parse(query));
        };
    }

    private Reply routeJob(String path, QueryString query) {
        Matcher parts = JOB.matcher(path);
        boolean api = path.startsWith("/api/");
        if (!parts.matches() || (!api && "/runs".equals(parts.group(2)))) {
            throw new HttpException(404, "There is no such page.");
        }
        String name = Address.Login.decoded(parts.group(1));
        ServedJob served = jobs.stream()
                .filter(job -> FileNames.of(job.name()).equals(name))
                .findAny()
                .orElseThrow(() -> new HttpException(404, "There is no job " + Words.quoted(name) + "."));
        if (parts.group(2) == null) {
            return api
                    ? new Reply(JSON, Api.job(JobStatus.of(served, JobCard.STRIP, clock.instant())))
                    : new Reply(HTML, Pages.job(served, query, clock.instant()));
        }
        if (parts.group(3) == null) {
            return new Reply(JSON, Api.runs(JobStatus.results(served, query.until(), query.last())));
        }
        Result result = JobStatus.history(served)
                .flatMap(history -> history.find(served.name(), Long.parseLong(parts.group(3))))
                .orElseThrow(
                        () -> new HttpException(404, "The history has no such result; it may be older than retain."));
        if (parts.group(4) != null) {
            RecordDownload format = Spelling.choice("format", parts.group(5), RecordDownload.class);
            String file = Address.Login.decoded(parts.group(4));
            return RecordDownload.allIn(result).entrySet().stream()
                    .filter(kept -> FileNames.of(kept.getKey()).equals(file))
                    .findAny()
                    .map(kept -> new Reply(format.type, format.of(kept.getValue())))
                    .orElseThrow(() -> new HttpException(404, "The result has no bad records of that name."));
        }
        return api
                ? new Reply(JSON, Api.run(result))
                : new Reply(
                        HTML,
                        Pages.run(
                                result, served.job().orElseThrow().monitoring().zone()));
    }

    private List<JobStatus> statuses(int results) {
        Instant now = clock.instant();
        return jobs.stream().map(job -> JobStatus.of(job, results, now)).toList();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
