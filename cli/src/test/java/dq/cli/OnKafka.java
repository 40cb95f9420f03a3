package dq.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.broker.Broker;
import dq.io.Address;
import dq.kafka.BoundedReader;
import dq.kafka.KafkaClients;
import dq.kafka.KafkaSettings;
import dq.kafka.TopicMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test topics of its own on one real broker, which lives as long as the tests' JVM. */
public abstract class OnKafka extends InShell {
    private static final AtomicInteger TESTS = new AtomicInteger();
    private static Broker broker;

    /** The names of this test's source and target topics, which rule files reach as ${S} and ${T}. */
    public final String source = "s" + TESTS.incrementAndGet();

    public final String target = "t" + TESTS.get();

    @BeforeAll
    static synchronized void startBroker() throws IOException {
        if (broker == null) {
            broker = Broker.start(0, Files.createTempDirectory(Path.of("target"), "kafka"), Map.of());
        }
    }

    @BeforeEach
    final void pointAtBroker() {
        shell.environment.putAll(
                Map.of("DQ_BOOTSTRAP_SERVER", broker.servers(), "S", "kafka:" + source, "T", "kafka:" + target));
    }

    public static KafkaClients clients() {
        return new KafkaSettings(broker.servers(), Map.of()).clients(new Address.Topic(null, "any"), Map.of());
    }

    public static Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", broker.servers()));
    }

    public static void create(String topic, int partitions) throws Exception {
        try (Admin admin = admin()) {
            admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                    .all()
                    .get();
        }
        try (KafkaConsumer<byte[], byte[]> consumer = clients().consumer(null)) {
            Shell.eventually(() -> consumer.partitionsFor(topic).size() == partitions);
        }
    }

    public static ProducerRecord<byte[], byte[]> record(String topic, int partition, Long time, String value) {
        return new ProducerRecord<>(
                topic, partition, time, "key".getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
    }

    public static void send(String topic, int partition, Long time, String... values) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = clients().producer(null)) {
            for (String value : values) {
                producer.send(record(topic, partition, time, value)).get();
            }
        }
    }

    public static List<ConsumerRecord<byte[], byte[]>> consume(String topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (TopicMetadata topics = clients().topics();
                KafkaConsumer<byte[], byte[]> consumer = clients().consumer(null)) {
            List<TopicPartition> partitions = topics.describe(topic).partitions();
            BoundedReader read = new BoundedReader(
                    consumer, topics.starts(partitions), topics.readableEnds(partitions, warning -> {}));
            while (read.remaining() > 0) {
                read.poll(records::add);
            }
        }
        return records;
    }

    public static Map<TopicPartition, Long> committed(String group) {
        try (TopicMetadata topics = clients().topics()) {
            return topics.committed(group);
        }
    }

    /** Does what the broker does when their retention has passed. */
    public static void expireOffsets(String group) throws Exception {
        try (Admin admin = admin()) {
            admin.deleteConsumerGroupOffsets(group, committed(group).keySet())
                    .all()
                    .get();
        }
    }
}
