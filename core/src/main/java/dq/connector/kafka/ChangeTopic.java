package dq.connector.kafka;

import dq.Spelling;
import dq.engine.Projection;
import dq.format.debezium.ConnectJson;
import dq.format.debezium.Envelope;
import dq.kafka.BoundedReader;
import dq.kafka.KafkaClients;
import dq.kafka.KafkaSettings;
import dq.kafka.TopicMetadata;
import dq.value.MalformedRecordException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * What a topic's first record says about its change events, for {@code dq init}.
 *
 * @param key the fields of the Kafka key, which are the table's primary key; empty if the key has no fields
 */
public record ChangeTopic(Envelope envelope, List<String> key) {
    /**
     * Looks at the first record that has a row, and returns empty unless it is a change event.
     *
     * @param besideTable whether the topic is compared with a database. A plain row then counts if its key has fields
     */
    public static Optional<ChangeTopic> recognise(KafkaSource source, KafkaSettings kafka, boolean besideTable) {
        KafkaClients clients = source.clients(kafka);
        KafkaRecordDecoder decoder = new KafkaRecordDecoder(source, new Projection());
        List<Optional<ChangeTopic>> verdicts = new ArrayList<>();
        try (TopicMetadata topics = clients.topics()) {
            List<TopicPartition> partitions =
                    topics.describe(source.topic().name()).partitions();
            Map<TopicPartition, Long> starts = topics.starts(partitions);
            topics.stableEnds(partitions).forEach((partition, end) -> {
                if (verdicts.isEmpty() && !source.text()) {
                    BoundedReader.range(
                            clients,
                            partition,
                            starts.getOrDefault(partition, end),
                            end,
                            record -> judge(record, source, decoder, besideTable, verdicts),
                            () -> !verdicts.isEmpty());
                }
            });
        } catch (KafkaException e) {
            throw source.failure(clients, e);
        }
        return verdicts.stream().findFirst().flatMap(verdict -> verdict);
    }

    private static void judge(
            ConsumerRecord<byte[], byte[]> record,
            KafkaSource source,
            KafkaRecordDecoder decoder,
            boolean besideTable,
            List<Optional<ChangeTopic>> verdicts) {
        try {
            if (verdicts.isEmpty() && record.value() != null && decoder.value(record) instanceof Map<?, ?> value) {
                List<String> key = decoder.key(record) instanceof Map<?, ?> fields
                        ? fields.keySet().stream().map(String::valueOf).toList()
                        : List.of();
                boolean isRow = ConnectJson.hasSchema(record.value())
                        || (besideTable && !key.isEmpty() && value.keySet().containsAll(key));
                Envelope envelope = value.keySet().containsAll(List.of("op", "after", "source"))
                        ? Envelope.DEBEZIUM
                        : isRow ? Envelope.CONNECT : null;
                verdicts.add(Optional.ofNullable(source.envelope() == null ? envelope : source.envelope())
                        .map(found -> new ChangeTopic(found, key)));
            }
        } catch (MalformedRecordException e) {
            verdicts.add(Optional.empty());
        }
    }

    /** Returns the source keys that make the topic stand for its table. */
    public Map<String, String> sourceKeys() {
        Map<String, String> keys = new LinkedHashMap<>(Map.of(Envelope.KEY.name(), Spelling.word(envelope)));
        if (envelope == Envelope.CONNECT && !key.isEmpty()) {
            keys.put("latest-per-key", "true");
        }
        return keys;
    }
}
