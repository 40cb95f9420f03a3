package dq.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dq.Certificates;
import dq.InWorkspace;
import dq.Outcome;
import dq.RunException;
import dq.Workspace;
import dq.result.Status;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plain OpenSearch cannot be made to do: ask for credentials, speak TLS, or be busy on cue. */
@Timeout(240)
class ElasticsearchHttpTest extends InWorkspace {
    private record Reply(int status, String body) {}

    private static final Reply HANG_UP = new Reply(0, "");
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    private final List<String> authorizations = new CopyOnWriteArrayList<>();
    private final List<String> bulks = new CopyOnWriteArrayList<>();
    private volatile Reply lastReply = item(201, "");
    private volatile int mappingStatus = 200;
    private HttpServer server;
    private String host;

    private static Reply item(int status, String reason) {
        return new Reply(200, """
                {"items":[{"index":{"status":%d,"error":{"type":"trouble","reason":"%s"}}}]}
                """.formatted(status, reason));
    }

    @BeforeEach
    void startServer() throws IOException {
        serve(HttpServer.create(LOOPBACK, 0));
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    private void serve(HttpServer next) {
        server = next;
        server.createContext("/", this::answer);
        server.start();
        host = "127.0.0.1:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            Reply reply = new Reply(mappingStatus, "{}");
            if (exchange.getRequestURI().getPath().endsWith("/results/_bulk")) {
                bulks.add(body);
                reply = replies.isEmpty() ? lastReply : replies.remove();
            }
            if (!reply.equals(HANG_UP)) {
                exchange.sendResponseHeaders(reply.status(), 0);
                exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
            }
        }
    }

    private Outcome run(String rules) {
        return Outcome.of(work, rules.replace("${HOST}", host), Workspace.NOW);
    }

    private Outcome measure(String sink) {
        work.file("in.jsonl", "{\"id\":1}");
        return run("sources: {in: in.jsonl}\nmeasures: [{type: completeness}]\nsinks: [" + sink + "]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {to: 'elasticsearch+http://${HOST}/results', user: me, password: 'p@ss:é'} | Basic  | me:p@ss:é
            'elasticsearch+http://me:p%40s+s/@${HOST}/prefix/results'                  | Basic  | me:p@s+s/
            {to: 'elasticsearch+http://${HOST}/results', api-key: 'id:key'}            | ApiKey | id:key
            {to: 'elasticsearch+http://${HOST}/results', api-key: aWQ6a2V5}            | ApiKey | id:key
            """)
    void everyRequestCarriesTheCredentials(String sink, String scheme, String credentials) {
        Outcome outcome = measure(sink);
        assertThat(outcome.finished().status()).isEqualTo(Status.PASS);
        assertThat(authorizations)
                .containsOnly(scheme + " " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }

    @Test
    void aRefusedLoginIsNeitherRepeatedNorShown() {
        mappingStatus = 401;
        lastReply = new Reply(401, "{\"error\":{\"reason\":\"hunter2 is wrong\"}}");
        Outcome outcome = measure("'elasticsearch+http://me:hunter2@${HOST}/results'");
        assertThat(outcome.failed(RunException.class))
                .contains("status 401, *** is wrong; check user")
                .doesNotContain("hunter2");
        assertThat(bulks).hasSize(1);
    }

    @Test
    void aUserWhoMayOnlyWriteDocumentsSucceeds() {
        mappingStatus = 403;
        assertThat(measure("'elasticsearch+http://${HOST}/results'").finished().status())
                .isEqualTo(Status.PASS);
        assertThat(bulks).hasSize(1);
    }

    @Test
    void ridesOutABusyServer() {
        replies.addAll(List.of(new Reply(429, "{}"), new Reply(502, "<html>"), item(429, ""), item(503, ""), HANG_UP));
        Outcome outcome = measure("'elasticsearch+http://${HOST}/results'");
        assertThat(outcome.finished().status()).isEqualTo(Status.PASS);
        assertThat(bulks)
                .hasSize(6)
                .containsOnly("{\"index\":{\"_id\":\"" + outcome.pick("id") + "\"}}\n" + outcome.json() + "\n");
    }

    @Test
    void givesUpWithTheLastReason() {
        lastReply = item(429, "the queue is full");
        Outcome outcome = measure("{to: 'elasticsearch+http://${HOST}/results', retry-for: 300ms}");
        assertThat(outcome.failed(RunException.class))
                .contains("status 429, trouble: the queue is full; gave up after 300ms");
    }

    @Test
    void saysThatTheServerIsDown() {
        server.stop(0);
        Outcome outcome = measure("{to: 'elasticsearch+http://${HOST}/results', retry-for: 200ms}");
        assertThat(outcome.pick("status")).isEqualTo("pass");
        assertThat(outcome.failed(RunException.class)).contains("the server does not answer");
    }

    @Test
    void anotherKindOfServerIsNoSuccess() {
        lastReply = new Reply(200, "<html>Please log in</html>");
        Outcome outcome = measure("'elasticsearch+http://${HOST}/results'");
        assertThat(outcome.failed(RunException.class)).contains("not that of Elasticsearch's bulk API");
    }

    @Test
    void trustsAPrivateAuthorityOnlyWhenTold() throws Exception {
        server.stop(0);
        HttpsServer secure = HttpsServer.create(LOOPBACK, 0);
        Path keys = Certificates.create(work.folder(), "ca");
        secure.setHttpsConfigurator(new HttpsConfigurator(Certificates.context(keys, keys)));
        serve(secure);
        String to = "to: 'elasticsearch+https://${HOST}/results'";
        assertThat(measure("{" + to + "}").failed(RunException.class))
                .contains("its certificate is not trusted", "ca-file");
        assertThat(measure("{" + to + ", ca-file: in.jsonl}").failed(RunException.class))
                .contains("holds no certificate");
        assertThat(bulks).isEmpty();
        assertThat(measure("{" + to + ", ca-file: ca.pem}").finished().status()).isEqualTo(Status.PASS);
        assertThat(bulks).hasSize(1);
    }

    /** A server's identity, with its certificate in a file of that name. */
    @Test
    void aSourceAsksForVectorsAndReleasesItsScrollWhenAShardFails() {
        List<String> requests = new CopyOnWriteArrayList<>();
        server.removeContext("/");
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestMethod() + " "
                        + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{\"_scroll_id\":\"s1\",\"_shards\":{\"failed\":1}}".getBytes(UTF_8));
            }
        });
        Outcome outcome = run("{sources: {s: 'elasticsearch+http://${HOST}/docs'}, measures: [{type: completeness}]}");
        assertThat(outcome.failed(RunException.class)).contains("1 shard failed");
        assertThat(requests).hasSize(2).endsWith("DELETE {\"scroll_id\":\"s1\"}");
        assertThat(requests.get(0)).contains("\"_source\":{\"exclude_vectors\":false}");
    }
}
