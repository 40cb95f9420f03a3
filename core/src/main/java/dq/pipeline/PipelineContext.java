package dq.pipeline;

import dq.StopSignal;
import dq.UsageException;
import dq.io.Address;
import dq.kafka.KafkaClients;
import dq.kafka.KafkaSettings;
import dq.kafka.TopicMetadata;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

    public boolean isSameCluster(Address.Topic one, Address.Topic other) {
        if (cluster(one).servers().equals(cluster(other).servers())) {
            return true;
        }
        try (TopicMetadata here = cluster(one).topics();
                TopicMetadata there = cluster(other).topics()) {
            return here.clusterId().equals(there.clusterId());
        }
    }

    /** Fails if the output is the topic that is read, under any spelling of its broker. */
    public void requireOther(Address.Topic from, @Nullable Address output, String flag) {
        if (output instanceof Address.Topic to && to.name().equals(from.name()) && isSameCluster(from, to)) {
            throw new UsageException("--from and " + flag + " are the same topic; write to another");
        }
    }
}
