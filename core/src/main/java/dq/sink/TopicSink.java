package dq.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import dq.Json;
import dq.RunException;
import dq.config.Key;
import dq.config.Section;
import dq.io.Address;
import dq.kafka.KafkaClients;
import dq.kafka.TopicMetadata;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** Writes a result to a topic, after its bad records if wanted. All use the result's id as key, to stay in order. */
final class TopicSink implements Sink {
    private static final Set<String> CONTENT = Set.of("record", "target", "text");

    private final KafkaClients clients;
    private final String topic;
    private final boolean badRecords;
    private final AtomicReference<Exception> refusal = new AtomicReference<>();

    /** Bad records that were too large. They are resent without content, so that they cannot block a stream. */
    private final Queue<String> oversized = new ConcurrentLinkedQueue<>();

    private @Nullable KafkaProducer<byte[], byte[]> producer;

    TopicSink(KafkaClients clients, String topic, boolean badRecords, Duration retryTimeout) {
        this.clients = clients.waiting(retryTimeout);
        this.topic = topic;
        this.badRecords = badRecords;
    }

    @Override
    public void send(ResultEnvelope envelope) {
        if (producer == null) {
            try (TopicMetadata topics = clients.topics()) {
                topics.ensure(topic);
            }
            producer = clients.producer(null);
        }
        try {
            if (badRecords) {
                envelope.badRecords().forEach((name, file) -> sendBadRecords(envelope, name, file));
                flush();
                sendOversized(envelope);
                flush();
            }
            write(envelope, "result", envelope.json(), this::noteRefusal);
            flush();
        } catch (KafkaException e) {
            throw failure(e);
        }
    }

    private void sendBadRecords(ResultEnvelope envelope, String name, Path file) {
        String origin =
                Json.objectOf(List.of("result", "measure"), new String[] {envelope.id(), BadRecordFiles.nameOf(name)});
        String head = origin.substring(0, origin.length() - 1) + ",";
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String json = head + line.substring(1);
                write(envelope, "bad-record", json, failure -> {
                    if (failure instanceof RecordTooLargeException) {
                        oversized.add(json);
                    } else {
                        noteRefusal(failure);
                    }
                });
                sendOversized(envelope);
            }
        } catch (IOException e) {
            throw RunException.of("read " + file, e);
        }
    }

    private void sendOversized(ResultEnvelope envelope) {
        for (String json = oversized.poll(); json != null; json = oversized.poll()) {
            write(envelope, "bad-record", withoutContent(json), this::noteRefusal);
        }
    }

    private static String withoutContent(String badRecord) {
        return Json.text(out -> {
            try (JsonParser in = Json.FACTORY.createParser(badRecord)) {
                in.nextToken();
                out.writeStartObject();
                for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                    if (CONTENT.contains(name)) {
                        in.nextToken();
                        in.skipChildren();
                    } else {
                        out.copyCurrentStructure(in);
                    }
                }
                out.writeBooleanField("truncated", true);
                out.writeEndObject();
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback receives any failure.
    private void write(ResultEnvelope envelope, String kind, String json, Consumer<Exception> onFailure) {
        throwIfRefused();
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(topic, envelope.id().getBytes(UTF_8), json.getBytes(UTF_8));
        record.headers().add("dq-kind", kind.getBytes(UTF_8));
        requireNonNull(producer).send(record, (written, failure) -> {
            if (failure != null) {
                onFailure.accept(failure);
            }
        });
    }

    private void noteRefusal(Exception failure) {
        refusal.compareAndSet(null, failure);
    }

    private void flush() {
        requireNonNull(producer).flush();
        throwIfRefused();
    }

    private void throwIfRefused() {
        Exception failure = refusal.get();
        if (failure != null) {
            throw failure(failure);
        }
    }

    private RunException failure(Exception cause) {
        return clients.failure("send the result to topic " + topic, cause);
    }

    @Override
    public void close() {
        if (producer != null) {
            producer.close(Duration.ZERO);
        }
    }

    static final class Factory implements SinkFactory {
        @Override
        public String name() {
            return "kafka";
        }

        @Override
        public List<Key> keys() {
            return List.of(SinkConfig.BAD_RECORDS, SinkConfig.RETRY_FOR, Key.PROPERTIES);
        }

        @Override
        public boolean accepts(Address address) {
            return address instanceof Address.Topic;
        }

        @Override
        public SinkConfig configure(Address address, Section keys, Path base) {
            Address.Topic topic = (Address.Topic) address;
            boolean badRecords = keys.flag("bad-records");
            Map<String, String> properties = keys.texts("properties");
            Duration retryTimeout = SinkConfig.retryTimeout(keys);
            return new SinkConfig(
                    badRecords,
                    kafka -> new TopicSink(kafka.clients(topic, properties), topic.name(), badRecords, retryTimeout));
        }
    }
}
