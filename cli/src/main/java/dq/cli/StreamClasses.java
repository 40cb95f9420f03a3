package dq.cli;

import dq.config.Variables;
import dq.io.Address;
import dq.job.RuleFile;
import dq.kafka.KafkaSettings;
import dq.run.RunOptions;
import dq.spi.Progress;
import dq.spi.ReadContext;
import dq.stream.SampleStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;

/**
 * Finds the classes that topics and streams need, for {@code libexec/share-classes}, without opening a connection. It loads
 * those that it can, and prints the names of those that only a connection would load.
 */
final class StreamClasses {
    private static final Pattern CONNECTED = Pattern.compile("""
            dq/(stream/KafkaTopicReader|kafka/|connector/kafka/).*
            | org/apache/kafka/clients/([^/]* | admin/(internals/|KafkaAdminClient|ListOffsets|DescribeTopics).*
                | consumer/internals/(Fetch|ConsumerNetwork|SubscriptionState).*)
            | org/apache/kafka/common/((record|network|protocol|utils)/.* | requests/.*Request(\\$Builder)?\\.class
                | message/(Fetch|Metadata|ApiVersions|DescribeTopic|ListOffsets).*Data[.$].*)""", Pattern.COMMENTS);

    private StreamClasses() {}

    /** Takes the rule file of a stream. */
    public static void main(String[] arguments) throws IllegalAccessException, IOException, URISyntaxException {
        KafkaSettings kafka = new KafkaSettings("127.0.0.1:9092", Map.of());
        SampleStream.run(
                RuleFile.read(Path.of(arguments[0]), RuleFile.Settings.of(new Variables(Map.of(), Map.of())))
                        .job(Instant.now()),
                new RunOptions(
                        new ReadContext(InputStream.nullInputStream(), kafka, Progress.NONE),
                        Clock.systemUTC(),
                        OptionalLong.empty(),
                        true,
                        null));
        // Only a consumer can be created, since it connects when first polled. Other clients connect at once.
        kafka.clients((Address.Topic) Address.parse("kafka:any", Path.of("")), Map.of())
                .consumer(null)
                .close();
        for (Class<?> type : List.of(
                KafkaAdminClient.class, KafkaProducer.class, ApiKeys.class, Errors.class, AbstractResponse.class)) {
            MethodHandles.lookup().ensureInitialized(type);
        }
        for (Class<?> type : List.of(KafkaSettings.class, KafkaProducer.class)) {
            try (JarFile jar = new JarFile(new File(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
                jar.stream()
                        .map(JarEntry::getName)
                        .filter(name -> name.endsWith(".class")
                                && CONNECTED.matcher(name).matches())
                        .forEach(name -> System.out.println(name.replace(".class", "")));
            }
        }
    }
}
