package dq.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dq.io.Address;
import dq.kafka.KafkaSettings;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.KafkaAdminClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;

/** Loads Kafka's client classes, and those that write a checkpoint, for {@code libexec/share-classes}, without opening a connection. */
final class KafkaClasses {
    private KafkaClasses() {}

    private record Sample(String text, List<Long> numbers, Map<String, Integer> counts) {}

    public static void main(String[] arguments) throws IllegalAccessException, JsonProcessingException {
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
    }
}
