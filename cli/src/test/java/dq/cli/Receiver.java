package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook on loopback. It gives the answers that are queued, and then its usual one. */
final class Receiver implements AutoCloseable {
    record Post(String target, String authorization, String body) {}

    record Answer(int status, String body) {}

    final List<Post> accepted = new CopyOnWriteArrayList<>();
    final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    volatile Answer usual = new Answer(200, "{\"errcode\":0,\"errmsg\":\"ok\"}");
    volatile String retryAfter = "0";
    private final HttpServer server;

    Receiver() throws IOException {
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

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** For each post, the texts at those paths. */
    List<String> each(String paths) {
        return accepted.stream().map(post -> Shell.pick(post.body(), paths)).toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
