package dq.pipeline;

import dq.RunException;
import dq.kafka.KafkaClients;
import dq.kafka.TopicMetadata;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/** A producer for the topics of one cluster. With a transactional id, its records become visible at each commit. */
public final class TopicWriter implements AutoCloseable {
    public static final String TAKEN_OVER =
            "Another process with this --group took over, or this one stood still for over a minute."
                    + " Nothing is lost or doubled; the next run goes on from the last commit";

    private final KafkaClients clients;
    private final KafkaProducer<byte[], byte[]> producer;
    private final @Nullable String transactionalId;
    private final AtomicReference<RunException> refusal = new AtomicReference<>();
    private boolean inTransaction;

    private TopicWriter(KafkaClients clients, @Nullable String transactionalId) {
        this.clients = clients;
        this.transactionalId = transactionalId;
        producer = clients.producer(transactionalId);
    }

    /** Returns the transactional id for an input partition's worker. No topic name can contain the "#". */
    public static String idOf(String group, TopicPartition input) {
        return group + "-" + input.topic() + "#" + input.partition();
    }

    /** Opens a writer. With an id, it first ends any transaction left open under that id and fences its producer. */
    public static TopicWriter open(KafkaClients clients, @Nullable String transactionalId) {
        TopicWriter writer = new TopicWriter(clients, transactionalId);
        if (transactionalId != null) {
            try {
                writer.producer.initTransactions();
            } catch (KafkaException e) {
                writer.close();
                throw clients.failure("start transactions as " + transactionalId, e);
            }
        }
        return writer;
    }

    /** Returns an output to a topic, creating the topic if needed. Closing the output leaves this writer open. */
    public RecordOutput to(String topic) {
        return output(topic, () -> {});
    }

    /** Returns an output as {@link #to} does, except that closing it also closes this writer. */
    RecordOutput closingWith(String topic) {
        try {
            return output(topic, this::close);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private RecordOutput output(String topic, Runnable closing) {
        try (TopicMetadata topics = clients.topics()) {
            topics.ensure(topic);
        }
        Callback callback = (written, failure) -> {
            if (failure != null) {
                refusal.compareAndSet(null, failure("write to topic " + topic, failure));
            }
        };
        return new RecordOutput() {
            @Override
            @SuppressWarnings("FutureReturnValueIgnored") // The callback receives any failure.
            public void write(PipelineRecord message) {
                throwIfRefused();
                try {
                    begin();
                    producer.send(
                            new ProducerRecord<>(
                                    topic,
                                    null,
                                    message.timestamp,
                                    message.key,
                                    message.valueInTopic(),
                                    message.headers),
                            callback);
                } catch (KafkaException e) {
                    throwIfRefused();
                    throw failure("write to topic " + topic, e);
                }
            }

            @Override
            public void flush() {
                producer.flush();
                throwIfRefused();
            }

            @Override
            public void close() {
                closing.run();
            }
        };
    }

    /** Atomically makes the records written so far visible and commits the group's offsets. */
    void commit(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        try {
            begin();
            producer.sendOffsetsToTransaction(offsets, group);
            producer.commitTransaction();
            inTransaction = false;
        } catch (KafkaException e) {
            throw failure("commit", e);
        }
    }

    private void begin() {
        if (transactionalId != null && !inTransaction) {
            producer.beginTransaction();
            inTransaction = true;
        }
    }

    private void throwIfRefused() {
        RunException failure = refusal.get();
        if (failure != null) {
            throw failure;
        }
    }

    public static RunException takenOver(@Nullable Throwable cause) {
        return new RunException(TAKEN_OVER, cause);
    }

    private RunException failure(String action, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProducerFencedException || cause instanceof InvalidProducerEpochException) {
                return takenOver(failure);
            }
        }
        return clients.failure(action, failure);
    }

    /** Closes gracefully, which aborts any open transaction. That would otherwise block readers until it timed out. */
    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }
}
