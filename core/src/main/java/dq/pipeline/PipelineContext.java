package dq.pipeline;

import dq.StopSignal;
import dq.io.Address;
import dq.kafka.KafkaClients;
import dq.kafka.KafkaSettings;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** What a pipeline needs from its process: standard streams, Kafka settings, a stop signal and a way to warn. */
public record PipelineContext(
        InputStream stdin, OutputStream stdout, KafkaSettings kafka, StopSignal stop, Consumer<String> warnings) {
    public KafkaClients cluster(Address.Topic topic) {
        return kafka.clients(topic, Map.of());
    }

    /** Returns this context with more client properties, which then apply to every topic. */
    public PipelineContext with(Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(kafka.properties());
        all.putAll(properties);
        return new PipelineContext(
                stdin,
                stdout,
                new KafkaSettings(properties.getOrDefault("bootstrap.servers", kafka.servers()), all),
                stop,
                warnings);
    }
}
