package dq.kafka;

import dq.Plugins;
import dq.RunException;
import dq.StopSignal;
import dq.UsageException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Creates clients for one cluster. User properties override tuning settings, but not those that correctness needs. */
public final class KafkaClients {
    /** How long a call waits for a broker that does not answer. */
    private static final long RETRY_TIMEOUT_MS = 10_000;

    private final String servers;
    private final Map<String, String> properties;

    KafkaClients(String servers, Map<String, String> properties) {
        this.servers = servers;
        this.properties = properties;
    }

    public String servers() {
        return servers;
    }

    /** Returns a copy whose clients wait for the given time when the broker is down. Writers use this. */
    public KafkaClients waiting(Duration retryTimeout) {
        long request = stated("request.timeout.ms", 0) + stated("linger.ms", 0);
        long millis = Math.min(Math.max(retryTimeout.toMillis(), request + 1000), Integer.MAX_VALUE);
        Map<String, String> merged = new HashMap<>(properties);
        Stream.of("default.api.timeout.ms", "max.block.ms", "delivery.timeout.ms")
                .forEach(name -> merged.putIfAbsent(name, String.valueOf(millis)));
        merged.putIfAbsent(
                "request.timeout.ms",
                String.valueOf(Math.min(Math.min(millis, stated("default.api.timeout.ms", millis)) / 2, 15_000)));
        return new KafkaClients(servers, merged);
    }

    /** Blocks until a broker answers. Fails if none does within the timeout, or if a stop is requested. */
    public void awaitBroker(Duration timeout, StopSignal stop, Consumer<String> notices) {
        long began = System.nanoTime();
        for (int attempt = 0; ; attempt++) {
            try (TopicMetadata topics = topics()) {
                topics.clusterId();
                return;
            } catch (RunException e) {
                if (!(e.getCause() instanceof TimeoutException)
                        || System.nanoTime() - began > timeout.toNanos()
                        || stop.requested()) {
                    throw e;
                }
                if (attempt == 0) {
                    notices.accept("still trying: " + e.getMessage());
                }
            }
        }
    }

    /** Returns how often to commit unchanged offsets again. By default a broker forgets them after seven days. */
    public Duration renewalInterval() {
        String millis = properties.get("auto.commit.interval.ms");
        return millis == null ? Duration.ofHours(1) : Duration.ofMillis(Long.parseLong(millis.trim()));
    }

    /** Creates a read-committed consumer that never creates a topic, commits automatically or skips offsets. */
    public KafkaConsumer<byte[], byte[]> consumer(@Nullable String group) {
        Properties config = consumerProperties();
        if (group != null) {
            // A member of a group must poll again in time, so it takes fewer records at once.
            config.put("max.poll.records", properties.getOrDefault("max.poll.records", "5000"));
            config.put("group.id", group);
        }
        return create(() -> new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    /** Returns the settings of a {@link #consumer} with no group, for an engine's own use. They may hold secrets. */
    public Properties consumerProperties() {
        Properties config = config(Map.of(
                // The records of one poll should stay in the processor's cache until they are decoded.
                "max.poll.records",
                "2000",
                "fetch.max.bytes",
                String.valueOf(16 << 20),
                "max.partition.fetch.bytes",
                String.valueOf(4 << 20),
                "fetch.max.wait.ms",
                "100",
                "receive.buffer.bytes",
                "-1",
                "metadata.max.age.ms",
                "5000",
                "default.api.timeout.ms",
                "60000"));
        config.putAll(Map.of(
                "isolation.level", "read_committed",
                "auto.offset.reset", "none",
                "enable.auto.commit", "false",
                "allow.auto.create.topics", "false"));
        config.remove("group.id");
        return config;
    }

    /** Creates an idempotent producer that keeps records in order. It is transactional if an id is given. */
    public KafkaProducer<byte[], byte[]> producer(@Nullable String transactionalId) {
        Properties config = config(Map.of(
                "batch.size",
                String.valueOf(1 << 18),
                "linger.ms",
                "5",
                "max.request.size",
                String.valueOf(32 << 20),
                "send.buffer.bytes",
                "-1"));
        config.putAll(Map.of("acks", "all", "enable.idempotence", "true"));
        config.remove("transactional.id");
        if (transactionalId != null) {
            config.put("transactional.id", transactionalId);
        }
        return create(() -> new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    public TopicMetadata topics() {
        Properties config = config(Map.of(
                "default.api.timeout.ms", String.valueOf(Math.max(RETRY_TIMEOUT_MS, stated("request.timeout.ms", 0))),
                "request.timeout.ms",
                        String.valueOf(
                                Math.min(RETRY_TIMEOUT_MS, stated("default.api.timeout.ms", RETRY_TIMEOUT_MS)))));
        return new TopicMetadata(this, create(() -> Admin.create(config)));
    }

    /** Returns a timeout the user set. dq's must fit it, as a call's timeout may not be less than a request's. */
    private long stated(String name, long otherwise) {
        String value = properties.getOrDefault(name, "").strip();
        return value.matches("[0-9]{1,9}") ? Long.parseLong(value) : otherwise;
    }

    private Properties config(Map<String, String> tuning) {
        OAuthAllowList.allow(properties);
        Properties config = new Properties();
        config.put(
                "client.id",
                "dq-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        config.put("enable.metrics.push", "false");
        config.put("metric.reporters", "");
        // With the default, one dead bootstrap host would use up a call's whole timeout.
        config.put("socket.connection.setup.timeout.ms", "3000");
        config.putAll(tuning);
        config.putAll(properties);
        config.put("bootstrap.servers", servers);
        return config;
    }

    private <T> T create(Supplier<T> client) {
        // Kafka loads the classes that the settings name through the thread's loader, which its own threads inherit.
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(Plugins.libLoader());
        try {
            return client.get();
        } catch (KafkaException e) {
            Throwable cause = rootOf(e);
            if (String.valueOf(cause.getMessage()).contains("No resolvable bootstrap")) {
                throw new RunException("Cannot reach Kafka at " + servers + ": the host name is unknown", e);
            }
            if (String.valueOf(cause.getMessage())
                    .matches(".*(No LoginModule found for|Class \\S+ could not be found).*")) {
                throw new UsageException("The Kafka settings for " + servers + " are wrong: "
                        + String.valueOf(cause.getMessage()).replaceFirst("\\.$", "") + "; put its jar into "
                        + Plugins.libFolder());
            }
            if (properties.containsKey("sasl.jaas.config") && cause instanceof IllegalArgumentException) {
                // The parser's message quotes parts of the setting, which may include the password.
                throw new UsageException(
                        "The Kafka property sasl.jaas.config is not valid; write it as"
                                + " org.apache.kafka.common.security.plain.PlainLoginModule required username=\"…\" password=\"…\";");
            }
            if (cause instanceof ConfigException || cause instanceof IllegalArgumentException) {
                throw new UsageException("The Kafka settings for " + servers + " are wrong: " + cause.getMessage());
            }
            throw failure("set up a client", e);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    /** Builds the user's error for a failed call, as in {@code failure("read topic orders", e)}. */
    public RunException failure(String action, Throwable failure) {
        String reason = String.valueOf(rootOf(failure).getMessage());
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TimeoutException) {
                reason = "the broker does not answer. Check the address, and --kafka-config if it needs SASL or TLS;"
                        + " dq broker starts one for trying things";
                break;
            }
            if (cause instanceof AuthenticationException) {
                reason = cause.getMessage() + "; check --kafka-config";
                break;
            }
            if (cause instanceof NoSuchFileException missing) {
                reason = "there is no file " + missing.getFile();
                break;
            }
        }
        return new RunException("Cannot " + action + " at " + servers + ": " + reason, failure);
    }

    private static Throwable rootOf(Throwable failure) {
        return failure.getCause() == null ? failure : rootOf(failure.getCause());
    }
}
