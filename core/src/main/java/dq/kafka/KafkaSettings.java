package dq.kafka;

import dq.io.Address;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * How to reach Kafka, from the command line.
 *
 * @param servers the broker of a {@code kafka:topic} address
 * @param properties client properties, which may hold secrets
 */
public record KafkaSettings(String servers, Map<String, String> properties) implements Serializable {
    /** The cluster of a topic. Its own properties win over the command line's. */
    public KafkaClients cluster(Address.Topic topic, Map<String, String> own) {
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
