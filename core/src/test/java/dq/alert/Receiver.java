package dq.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dq.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook on loopback. It gives the answers that are queued, and then its usual one. */
public final class Receiver implements AutoCloseable {
    public record Post(String target, String authorization, String body) {}

    public record Answer(int status, String body) {}

    public final List<Post> accepted = new CopyOnWriteArrayList<>();
    public final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    public volatile Answer usual = new Answer(200, "{\"errcode\":0,\"errmsg\":\"ok\"}");
    public volatile String retryAfter = "0";
    private final HttpServer server;

    public Receiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            Answer answer = Objects.requireNonNullElse(answers.poll(), usual);
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (answer.status() == 200) {
                accepted.add(new Post(
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders().getFirst("Authorization"),
                        body));
            }
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** For each post, the texts at those paths. */
    public List<String> each(String paths) {
        return accepted.stream()
                .map(post -> Workspace.pick(Workspace.parse(post.body()), paths))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
