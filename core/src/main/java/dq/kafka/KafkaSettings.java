package dq.kafka;

import dq.io.Address;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The Kafka connection settings from the command line.
 *
 * @param servers the bootstrap servers for a {@code kafka:topic} address, which names none itself
 * @param properties client properties, which may hold secrets
 */
public record KafkaSettings(String servers, Map<String, String> properties) implements Serializable {
    /** Returns the client factory for a topic's cluster. The given properties override the command line's. */
    public KafkaClients clients(Address.Topic topic, Map<String, String> own) {
        Map<String, String> merged = new HashMap<>(properties);
        merged.putAll(own);
        String fallback = own.getOrDefault("bootstrap.servers", servers);
        return new KafkaClients(Objects.requireNonNullElse(topic.servers(), fallback), merged);
    }

    @Override
    public String toString() {
        return servers;
    }
}
