package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Certificates;
import dq.alert.Receiver;
import dq.broker.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What needs a broker that is set up differently, or taken away. */
@Tag("servers")
class OwnBrokerTest extends InShell {
    private static final String PASSWORD = "s3cr3t-w0rd";
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"ann\" password=\"%s\"";

    @Test
    void aStreamAndATransformRideOutARestart() throws Exception {
        shell.file(
                "dq.yaml",
                "{sources: {s: 'kafka:s', t: 'kafka:t'}, measures: [{type: accuracy, source: s, target: t, key: [id]}], stream: {window: 1s, grace: 5s, wait-for: dq-transform}}");
        Path data = shell.folder.resolve("kafka");
        Broker broker = Broker.start(0, data, Map.of());
        shell.environment.put("DQ_BOOTSTRAP_SERVER", broker.servers());
        shell.dq("gen --count 0 --to kafka:t");
        shell.dq("gen --count 100 --to kafka:s");
        try (Shell.Running copy = shell.start("transform copy --from kafka:s --to kafka:t");
                Shell.Running live = shell.start("measure --format json")) {
            LongSupplier matched = () -> live.soFar().each("m.matched").stream()
                    .mapToLong(Long::parseLong)
                    .sum();
            Shell.eventually(() -> matched.getAsLong() == 100);
            broker.close();
            Shell.eventually(() -> live.soFar().err().contains("still trying"));
            broker = Broker.start(broker.port(), data, Map.of());
            shell.dq("gen --count 50 --to kafka:s");
            Shell.eventually(() -> matched.getAsLong() == 150);
            assertThat(live.stop().each("m.missing m.extra")).containsOnly("0 0");
            assertThat(copy.stop().err()).contains("150 written");
        } finally {
            broker.close();
        }
    }

    @Test
    void aStreamAndATransformWaitForABrokerThatIsAwayWhenTheyStart() throws Exception {
        shell.file(
                        "dq.yaml",
                        "{sources: {t: 'kafka:t'}, measures: [{type: completeness}], stream: {window: 1s, grace: 1s, start: earliest}}")
                .file("k.properties", "default.api.timeout.ms=2000");
        Path data = shell.folder.resolve("kafka");
        Broker broker = Broker.start(0, data, Map.of());
        shell.environment.put("DQ_BOOTSTRAP_SERVER", broker.servers());
        shell.dq("gen --count 3 --to kafka:t");
        broker.close();
        try (Shell.Running copy = shell.start("transform copy --from kafka:t --kafka-config k.properties");
                Shell.Running live = shell.start("measure --format json --kafka-config k.properties")) {
            Shell.eventually(() -> live.soFar().err().contains("still trying")
                    && copy.soFar().err().contains("still trying"));
            broker = Broker.start(broker.port(), data, Map.of());
            Shell.eventually(() -> copy.soFar().out().lines().count() == 3
                    && live.soFar().each("m.total").stream()
                                    .filter(total -> !total.equals("-"))
                                    .mapToLong(Long::parseLong)
                                    .sum()
                            == 3);
            assertThat(List.of(live.stop().exit(), copy.stop().exit())).containsOnly(0);
        } finally {
            broker.close();
        }
    }

    /** It takes the minute for which a broker is waited. */
    @Test
    void aBatchWhoseBrokerGoesMidwayGivesNoCount() throws Exception {
        shell.file("dq.yaml", """
                sources:
                  s: {from: 'kafka:s', properties: {max.partition.fetch.bytes: 1, interceptor.classes: %s}}
                measures: [{type: completeness}]
                """.formatted(AfterFirstRecords.class.getName()));
        try (Broker broker = Broker.start(0, shell.folder.resolve("kafka"), Map.of())) {
            shell.environment.put("DQ_BOOTSTRAP_SERVER", broker.servers());
            shell.dq("gen --count 100000 --to kafka:s");
            AfterFirstRecords.ACTION.set(broker::close);
            Shell.Ran ran = shell.dq("measure --format json");
            assertThat(ran.err()).contains("still to read; the broker is down");
            assertThat(ran.exit()).isEqualTo(3);
            assertThat(ran.each("status m.total sources.s")).containsExactly("error - -");
        }
    }

    /** Holds a consumer up, with its first records in hand, for an action. */
    public static final class AfterFirstRecords implements ConsumerInterceptor<byte[], byte[]> {
        static final AtomicReference<Runnable> ACTION = new AtomicReference<>();

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            ACTION.getAndSet(() -> {}).run();
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> properties) {}

        @Override
        public void close() {}
    }

    @Test
    void saslOverTlsWorksAndThePasswordIsWrittenNowhere() throws Exception {
        Path keys = Certificates.create(shell.folder, "broker");
        Map<String, String> settings = Map.of(
                "listener.security.protocol.map",
                "CLIENT:SASL_SSL,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "sasl.mechanism.inter.broker.protocol",
                "PLAIN",
                "listener.name.client.plain.sasl.jaas.config",
                LOGIN.formatted(PASSWORD) + " user_ann=\"" + PASSWORD + "\";",
                "ssl.keystore.location",
                keys.toString(),
                "ssl.keystore.password",
                Certificates.PASSWORD,
                "ssl.truststore.location",
                keys.toString(),
                "ssl.truststore.password",
                Certificates.PASSWORD);
        String client = "security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nssl.truststore.location=" + keys
                + "\nssl.truststore.password=" + Certificates.PASSWORD + "\nsasl.jaas.config=";
        shell.file("good.properties", client + LOGIN.formatted(PASSWORD) + ";")
                .file("wrong.properties", client + LOGIN.formatted("not-" + PASSWORD) + ";");
        shell.file(
                "dq.yaml",
                "{name: j, sources: {s: {from: 'kafka:s', properties: {sasl.jaas.config: '" + LOGIN.formatted(PASSWORD)
                        + ";'}}}, measures: [{type: completeness}], stream: {window: 1m}}");
        // An earlier test's name node leaves Hadoop's PLAIN server in this JVM, and the broker would take it for its
        // own.
        Security.removeProvider("SaslPlainServer");
        try (Broker broker = Broker.start(0, shell.folder.resolve("kafka"), settings)) {
            shell.environment.put("DQ_BOOTSTRAP_SERVER", broker.servers());
            Shell.Ran refused = shell.dq("gen --to kafka:s --kafka-config wrong.properties");
            assertThat(refused.exit()).isEqualTo(3);
            assertThat(refused.err()).contains("Invalid username or password").doesNotContain(PASSWORD);
            Shell.Ran written = shell.dq("gen --to kafka:s --start-time 2020-01-01 --kafka-config good.properties");
            assertThat(written.exit()).as(written.err()).isZero();
            // The source's own properties win.
            Shell.Ran ran = shell.dq("measure --once --format json --kafka-config wrong.properties");
            assertThat(ran.each("m.total")).as(ran.err()).containsExactly("10");
            assertThat(ran.out() + ran.err() + shell.read(".dq/j/checkpoint.json"))
                    .doesNotContain(PASSWORD);
        }
    }

    /** It takes the half minute for which an outage is tolerated. */
    @Test
    void aBrokerThatIsDownIsAnErrorAndAnAlertLongBeforeTheWindowEnds() throws Exception {
        Path data = shell.folder.resolve("kafka");
        Broker broker = Broker.start(0, data, Map.of());
        shell.environment.put("DQ_BOOTSTRAP_SERVER", broker.servers());
        shell.dq("gen --count 3 --start-time 2020-01-01 --to kafka:s");
        try (Receiver receiver = new Receiver()) {
            shell.file(
                    "dq.yaml",
                    "{name: j, sources: {s: 'kafka:s'}, measures: [{type: completeness, allow-empty: true}], stream: {window: 1d}, alerts: ['%s']}"
                            .formatted(receiver.url()));
            try (Served served = new Served(shell, "")) {
                // A result is counted before it reaches the history, from which the last result's gauges come.
                Shell.eventually(() -> served.get("metrics").contains("dq_measure_info{"));
                Shell.eventually(() -> served.get("metrics")
                        .contains("dq_measure_rows_total{dq_job=\"j\",measure=\"completeness\",metric=\"total\"} 3\n"));
                Shell.eventually(() -> served.get("metrics").contains("dq_lag_records{dq_job=\"j\"} 0\n"));
                assertThat(served.get("metrics"))
                        .contains("dq_job_up{dq_job=\"j\"} 1", "# TYPE dq_results_total counter");
                String rules = Files.readString(Bash.CHECKOUT.resolve("examples/on-call/prometheus-rules.yaml"));
                assertThat(served.get("metrics"))
                        .contains(Pattern.compile("dq_(?!job\\b)\\w+")
                                .matcher(rules)
                                .results()
                                .map(name -> name.group() + "{")
                                .toList());
                broker.close();
                Shell.eventually(() -> !receiver.accepted.isEmpty());
                assertThat(receiver.each("status text"))
                        .singleElement()
                        .asString()
                        .startsWith("error")
                        .contains("Nothing is being measured");
                assertThat(served.get("metrics"))
                        .contains("dq_job_up{dq_job=\"j\"} 0", "dq_job_status{dq_job=\"j\",status=\"error\"} 1");
                broker = Broker.start(broker.port(), data, Map.of());
                Shell.eventually(() -> receiver.each("event").equals(List.of("alert", "recovery")));
                assertThat(served.get("metrics")).contains("dq_job_up{dq_job=\"j\"} 1");
            }
        } finally {
            broker.close();
        }
    }
}
