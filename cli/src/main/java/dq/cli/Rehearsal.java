package dq.cli;

import dq.Address;
import dq.kafka.KafkaSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Loads the classes of Kafka's clients for {@code libexec/share-classes}. It connects to nothing. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws IllegalAccessException {
        // A consumer connects when it is first polled; the other clients do so at once.
        new KafkaSettings("127.0.0.1:9092", Map.of())
                .cluster((Address.Topic) Address.parse("kafka:any", Path.of("")), Map.of())
                .consumer(null)
                .close();
        for (Class<?> type : List.of(
                org.apache.kafka.clients.admin.KafkaAdminClient.class,
                KafkaProducer.class,
                org.apache.kafka.common.protocol.ApiKeys.class,
                org.apache.kafka.common.protocol.Errors.class,
                org.apache.kafka.common.requests.AbstractResponse.class)) {
            java.lang.invoke.MethodHandles.lookup().ensureInitialized(type);
        }
    }
}
