package dq.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dq.io.Address;
import dq.kafka.KafkaSettings;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;

/**
 * Finds the classes that reading a topic needs, for {@code libexec/share-classes}, without opening a connection. It loads
 * those that it can, and prints the names of those that only a connection would load.
 */
final class KafkaClasses {
    private static final Pattern CONNECTED = Pattern.compile("""
            dq/(stream|kafka|connector/kafka)/.*
            | org/apache/kafka/clients/([^/]* | admin/(internals/|KafkaAdminClient|ListOffsets|DescribeTopics).*
                | consumer/internals/(Fetch|ConsumerNetwork|SubscriptionState).*)
            | org/apache/kafka/common/((record|network|protocol|utils)/.* | requests/.*Request(\\$Builder)?\\.class
                | message/(Fetch|Metadata|ApiVersions|DescribeTopic|ListOffsets).*Data[.$].*)""", Pattern.COMMENTS);

    private KafkaClasses() {}

    private record Sample(String text, List<Long> numbers, Map<String, Integer> counts) {}

    public static void main(String[] arguments) throws IllegalAccessException, IOException, URISyntaxException {
        ObjectMapper mapper = JsonMapper.builder().build();
        mapper.readValue(mapper.writeValueAsString(new Sample("", List.of(1L), Map.of("", 1))), Sample.class);
        // Only a consumer can be created, since it connects when first polled. Other clients connect at once.
        new KafkaSettings("127.0.0.1:9092", Map.of())
                .clients((Address.Topic) Address.parse("kafka:any", Path.of("")), Map.of())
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
