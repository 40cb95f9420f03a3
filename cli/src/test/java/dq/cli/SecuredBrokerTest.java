package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dq.Certificates;
import dq.Servers;
import dq.broker.Broker;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.RsaJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins and ACLs on a real broker with its authorizer on. Every client is the user {@code ann}. */
@Tag("servers")
class SecuredBrokerTest extends InShell {
    private static final String SECRET = "hush-word";
    private static final String MODULES = "org.apache.kafka.common.security.";
    private static final String PLAIN = MODULES + "plain.PlainLoginModule";
    private static final String SCRAM = MODULES + "scram.ScramLoginModule";
    private static final String OAUTH = MODULES + "oauthbearer.OAuthBearerLoginModule";
    private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
    private static final String PROFILE = "profile kafka:in --format json --kafka-config client.properties";
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final int SASL_PORT = Servers.freePort();
    private static final int TLS_PORT = Servers.freePort();

    @TempDir
    static Path shared;

    private static HttpServer issuer;
    private static Broker broker;
    private static Admin admin;

    @BeforeAll
    static void start() throws Exception {
        startIssuer();
        // An earlier test's name node leaves Hadoop's PLAIN server in this JVM, and the broker would use it.
        Security.removeProvider("SaslPlainServer");
        System.setProperty(ALLOWED_URLS, issuerUrl("keys"));
        Certificates.create(shared, "ann");
        Certificates.create(shared, "stranger");
        int port = Servers.freePort();
        int controller = Servers.freePort();
        Properties settings = new Properties();
        settings.load(new StringReader("""
                listeners=CLIENT://127.0.0.1:%s,CONTROLLER://127.0.0.1:%s,SASL://127.0.0.1:%s,TLS://127.0.0.1:%s
                controller.quorum.voters=1@127.0.0.1:%2$s
                listener.security.protocol.map=CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL:SASL_SSL,TLS:SSL
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:ANONYMOUS
                ssl.keystore.location=%s
                ssl.keystore.password=%s
                ssl.truststore.type=PEM
                ssl.truststore.location=%s
                listener.name.tls.ssl.client.auth=required
                ssl.principal.mapping.rules=RULE:^CN=(.*)$/$1/
                sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512,OAUTHBEARER
                listener.name.sasl.plain.sasl.jaas.config=%s required user_ann="%s";
                listener.name.sasl.scram-sha-512.sasl.jaas.config=%s required;
                listener.name.sasl.oauthbearer.sasl.jaas.config=%s required;
                listener.name.sasl.oauthbearer.sasl.server.callback.handler.class=%soauthbearer.OAuthBearerValidatorCallbackHandler
                sasl.oauthbearer.jwks.endpoint.url=%s
                sasl.oauthbearer.expected.audience=kafka
                sasl.oauthbearer.expected.issuer=test
                """.formatted(
                        port,
                        controller,
                        SASL_PORT,
                        TLS_PORT,
                        Certificates.create(shared, "broker"),
                        Certificates.PASSWORD,
                        shared.resolve("ann.pem"),
                        PLAIN,
                        SECRET,
                        SCRAM,
                        OAUTH,
                        MODULES,
                        issuerUrl("keys"))));
        broker = Broker.start(
                port,
                shared.resolve("kafka"),
                settings.stringPropertyNames().stream().collect(toMap(name -> name, settings::getProperty)));
        admin = Admin.create(Map.of("bootstrap.servers", broker.servers()));
        admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        "ann", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), SECRET)))
                .all()
                .get();
        Shell.Ran written = new Shell(shared)
                .dq("gen --to kafka:in --start-time 2020-01-01 --bootstrap-server " + broker.servers());
        assertThat(written.exit()).as(written.err()).isZero();
    }

    /** Starts an identity provider, which gives a signed token for ann's secret or for that same token as an assertion. */
    private static void startIssuer() throws Exception {
        RsaJsonWebKey key = RsaJwkGenerator.generateJwk(2048);
        key.setKeyId("only");
        JsonWebSignature token = new JsonWebSignature();
        token.setPayload("{\"sub\":\"ann\",\"aud\":\"kafka\",\"iss\":\"test\",\"iat\":%s,\"exp\":%s}"
                .formatted(Instant.now().getEpochSecond(), Instant.now().getEpochSecond() + 3600));
        token.setAlgorithmHeaderValue("RS256");
        token.setKeyIdHeaderValue("only");
        token.setKey(key.getPrivateKey());
        String signed = token.getCompactSerialization();
        Files.writeString(shared.resolve("assertion"), signed);
        String granted = "{\"access_token\":\"" + signed + "\"}";
        String login = "Basic " + Base64.getEncoder().encodeToString(("ann:" + SECRET).getBytes(UTF_8));
        issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer.createContext("/", exchange -> {
            boolean known = login.equals(exchange.getRequestHeaders().getFirst("Authorization"))
                    || new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("assertion=" + signed);
            boolean keys = exchange.getRequestURI().getPath().equals("/keys");
            byte[] body = (keys ? new JsonWebKeySet(key).toJson() : known ? granted : "{\"error\":\"invalid_client\"}")
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(keys || known ? 200 : 401, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        issuer.start();
    }

    private static String issuerUrl(String path) {
        return "http://127.0.0.1:" + issuer.getAddress().getPort() + "/" + path;
    }

    @AfterAll
    static void stop() {
        admin.close();
        broker.close();
        issuer.stop(0);
        System.clearProperty(ALLOWED_URLS);
    }

    /** Leaves ann with exactly these rights, each written as "OPERATION RESOURCE NAME". */
    private static void grant(List<String> rights) throws Exception {
        Set<AclBinding> acls = rights.stream()
                .map(right -> right.split(" ", -1))
                .map(words -> new AclBinding(
                        new ResourcePattern(ResourceType.fromString(words[1]), words[2], PatternType.LITERAL),
                        new AccessControlEntry(
                                "User:ann", "*", AclOperation.fromString(words[0]), AclPermissionType.ALLOW)))
                .collect(toSet());
        admin.deleteAcls(List.of(AclBindingFilter.ANY)).all().get();
        Shell.eventually(
                () -> admin.describeAcls(AclBindingFilter.ANY).values().get().isEmpty());
        admin.createAcls(acls).all().get();
        Shell.eventually(() -> Set.copyOf(
                        admin.describeAcls(AclBindingFilter.ANY).values().get())
                .equals(acls));
    }

    @BeforeEach
    void allowReading() throws Exception {
        grant(List.of("read topic in"));
    }

    private void client(int port, String properties) throws IOException {
        shell.environment.remove("DQ_BOOTSTRAP_SERVER");
        shell.file(
                "client.properties",
                "bootstrap.servers=127.0.0.1:%s\nssl.truststore.type=PEM\nssl.truststore.location=%s\n%s"
                        .formatted(port, shared.resolve("broker.pem"), properties));
    }

    private void sasl(String mechanism, String login, String more) throws IOException {
        client(
                SASL_PORT,
                "security.protocol=SASL_SSL\nsasl.mechanism=%s\nsasl.jaas.config=%s;\n%s"
                        .formatted(mechanism, login, more));
    }

    private static String login(String module, String password) {
        return "%s required username=\"ann\" password=\"%s\"".formatted(module, password);
    }

    /** Profiles the topic in a JVM of its own, which has none of the broker's system properties. */
    private Shell.Ran profileInNewJvm(String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Ddq.home=" + shell.folder,
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(options));
        command.addAll(List.of((Dq.class.getName() + " " + PROFILE).split(" ", -1)));
        ProcessBuilder process = new ProcessBuilder(command)
                .directory(shell.folder.toFile())
                .redirectOutput(shell.folder.resolve("out").toFile())
                .redirectError(shell.folder.resolve("err").toFile());
        process.environment().remove("DQ_BOOTSTRAP_SERVER");
        return new Shell.Ran(process.start().waitFor(), shell.read("out"), shell.read("err"));
    }

    private static void assertReads(Shell.Ran ran) {
        assertThat(ran.each("m.total")).as(ran.err()).containsExactly("10");
    }

    private static void assertRefused(Shell.Ran ran, int exit, String message) {
        assertThat(ran.err()).contains(message).doesNotContain(SECRET, Certificates.PASSWORD);
        assertThat(ran.exit()).as(ran.err()).isEqualTo(exit);
    }

    @ParameterizedTest
    @CsvSource({"PLAIN," + PLAIN, "SCRAM-SHA-512," + SCRAM})
    void aPasswordLogsIn(String mechanism, String module) throws Exception {
        sasl(mechanism, login(module, SECRET), "");
        assertReads(shell.dq(PROFILE));
        sasl(mechanism, login(module, "not-" + SECRET), "");
        assertRefused(shell.dq(PROFILE), 3, "Authentication failed");
    }

    @Test
    void aClientCertificateLogsIn() throws Exception {
        String keys =
                "security.protocol=SSL\nssl.keystore.password=" + Certificates.PASSWORD + "\nssl.keystore.location=";
        client(TLS_PORT, keys + shared.resolve("ann.p12"));
        assertReads(shell.dq(PROFILE));
        client(TLS_PORT, keys + shared.resolve("stranger.p12"));
        assertRefused(shell.dq(PROFILE), 3, "check --kafka-config");
    }

    @Test
    void oauthNeedsNoSystemPropertyButObeysOne() throws Exception {
        String oauth = """
                sasl.login.callback.handler.class=%soauthbearer.OAuthBearerLoginCallbackHandler
                sasl.oauthbearer.token.endpoint.url=%s
                """.formatted(MODULES, issuerUrl("token"));
        String secret = oauth
                + "sasl.oauthbearer.client.credentials.client.id=ann\nsasl.oauthbearer.client.credentials.client.secret=";
        sasl("OAUTHBEARER", OAUTH + " required", secret + SECRET);
        assertReads(profileInNewJvm());
        assertRefused(profileInNewJvm("-D" + ALLOWED_URLS + "=" + issuerUrl("other")), 2, ALLOWED_URLS);
        sasl("OAUTHBEARER", OAUTH + " required", secret + "not-" + SECRET);
        assertRefused(profileInNewJvm(), 3, "invalid_client");
        Files.copy(shared.resolve("assertion"), shell.folder.resolve("assertion"));
        sasl(
                "OAUTHBEARER",
                OAUTH + " required",
                oauth + "sasl.oauthbearer.assertion.file=assertion\nsasl.oauthbearer.jwt.retriever.class=" + MODULES
                        + "oauthbearer.JwtBearerJwtRetriever");
        assertReads(profileInNewJvm());
    }

    @Test
    void aLoginModuleAndACallbackHandlerAreFoundInLib() throws Exception {
        sasl("PLAIN", login("OwnLogin", SECRET), "");
        assertRefused(
                profileInNewJvm(),
                2,
                "No LoginModule found for OwnLogin; put its jar into " + shell.folder.resolve("lib"));
        sasl("PLAIN", login("OwnLogin", SECRET), "sasl.client.callback.handler.class=OwnHandler");
        assertRefused(profileInNewJvm(), 2, "OwnHandler could not be found; put its jar into");
        Path jar = Files.createDirectory(shell.folder.resolve("lib")).resolve("own.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (List<String> type : List.of(
                    List.of("OwnLogin", PLAIN),
                    List.of("OwnHandler", MODULES + "authenticator.SaslClientCallbackHandler"))) {
                String name = type.get(0);
                shell.file(name + ".java", "public class " + name + " extends " + type.get(1) + " {}");
                assertThat(ToolProvider.getSystemJavaCompiler()
                                .run(
                                        null,
                                        null,
                                        null,
                                        "-proc:none",
                                        "-cp",
                                        System.getProperty("java.class.path"),
                                        shell.folder.resolve(name + ".java").toString()))
                        .isZero();
                out.putNextEntry(new JarEntry(name + ".class"));
                Files.copy(shell.folder.resolve(name + ".class"), out);
            }
        }
        assertReads(profileInNewJvm());
    }

    /** This is the table of docs/reference/kafka.md. NEW is a name that is not in use, and OLD an existing topic. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            profile kafka:in                                    | read topic in
            init kafka:in                                       | read topic in
            measure --config batch.yaml                         | read topic in
            measure --config stream.yaml --once                 | read topic in
            measure --config wait.yaml --once                   | read topic in, describe group copied
            measure --config sink.yaml                          | read topic in, write topic OLD
            gen --to kafka:OLD                                  | write topic OLD
            gen --to kafka:NEW                                  | write topic NEW, create topic NEW
            transform --from kafka:in --to NEW.jsonl --group NEW --once | read topic in, read group NEW
            transform --from kafka:in --to kafka:OLD --group NEW --once | read topic in, read group NEW, write topic OLD, write transactional_id NEW-in
            """)
    void theDocumentedAclsAreEnoughAndEachIsNeeded(String command, String rights) throws Exception {
        sasl("PLAIN", login(PLAIN, SECRET), "");
        if (rights.contains("copied")) {
            assertThat(shell.dq("transform --from kafka:in --to copy.jsonl --group copied --once --bootstrap-server "
                                    + broker.servers())
                            .exit())
                    .isZero();
        }
        List<String> all = List.of(rights.split(", ", -1));
        for (int omitted = 0; omitted <= all.size(); omitted++) {
            String name = "n" + NAMES.incrementAndGet();
            admin.createTopics(List.of(new NewTopic("old-" + name, 1, (short) 1)))
                    .all()
                    .get();
            UnaryOperator<String> named = text -> text.replace("NEW", name).replace("OLD", "old-" + name);
            String rules = "{name: " + name + ", sources: {s: 'kafka:in'}, measures: [{type: profiling}], %s}";
            shell.file("batch.yaml", rules.formatted(""))
                    .file("stream.yaml", rules.formatted("stream: {window: 1m}"))
                    .file("wait.yaml", rules.formatted("stream: {window: 1m, wait-for: copied}"))
                    .file("sink.yaml", rules.formatted(named.apply("sinks: 'kafka:OLD'")));
            List<String> granted = new ArrayList<>(all.stream().map(named).toList());
            String missing = omitted < all.size() ? granted.remove(omitted) : null;
            if (missing != null && !missing.startsWith("describe")) {
                // The command then gets as far as the read or the write itself.
                granted.add(missing.replaceFirst("\\w+", "describe"));
            }
            grant(granted);
            Shell.Ran ran = shell.dq(named.apply(command) + " --kafka-config client.properties");

            assertThat(ran.exit()).as("without %s: %s", missing, ran.err()).isEqualTo(missing == null ? 0 : 3);
            if (missing != null) {
                assertThat(ran.err()).as(missing).containsIgnoringCase("authoriz");
            }
        }
    }
}
