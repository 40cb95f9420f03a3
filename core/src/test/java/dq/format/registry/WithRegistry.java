package dq.format.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dq.Workspace;
import dq.format.WithValueDecoder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a stand-in for a registry, which answers each exact path and query with a fixed body. */
abstract class WithRegistry extends WithValueDecoder {
    static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    final Map<String, String> answers = new ConcurrentHashMap<>();
    final List<String> asked = new CopyOnWriteArrayList<>();
    volatile Headers lastHeaders;

    /** The status and the body of every other answer. */
    volatile int otherStatus = 404;

    volatile String otherBody = "{\"error_code\":40403,\"message\":\"Schema not found\"}";
    HttpServer server;

    @BeforeEach
    final void startRegistry() throws IOException {
        serve(HttpServer.create(LOOPBACK, 0));
    }

    final void serve(HttpServer unstarted) {
        server = unstarted;
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().toString();
            asked.add(path);
            lastHeaders = exchange.getRequestHeaders();
            byte[] body = answers.getOrDefault(path, otherBody).getBytes(UTF_8);
            exchange.sendResponseHeaders(answers.containsKey(path) ? 200 : otherStatus, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    final void stopRegistry() {
        server.stop(0);
    }

    final String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Returns Confluent's answer for a schema. In both arguments, single quotes stand for double quotes. */
    static String schema(String text, String otherMembers) {
        return ((ObjectNode) Workspace.parse("{" + otherMembers.replace('\'', '"') + "}"))
                .put("schema", text.replace('\'', '"'))
                .toString();
    }

    /** Returns an Avro record with one field. */
    static String avro(String name, String field, String type) {
        return "{'type':'record','name':'%s','fields':[{'name':'%s','type':%s}]}"
                .formatted(name, field, type)
                .replace('\'', '"');
    }
}
