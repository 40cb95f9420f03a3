package dq.pipeline.replay;

import static java.util.Objects.requireNonNull;

import dq.io.Address;
import dq.kafka.BoundedReader;
import dq.kafka.KafkaClients;
import dq.kafka.TopicMetadata;
import dq.pipeline.PipelineContext;
import dq.pipeline.PipelineRecord;
import dq.result.OffsetRange;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records of a topic without a consumer group, so that it changes nothing on the broker. */
record TopicScan(Address.Topic topic, PipelineContext context) {
    /** A gap of more offsets than this between two wanted records is sought over, and not read. */
    private static final long MAX_GAP = 10_000;

    /** Reads the topic to its present end. */
    void all(Consumer<PipelineRecord> records) {
        scan(records, (partition, log) -> List.of(log));
    }

    /** Reads those of the given offsets, by partition, that the topic still has. */
    void only(Map<Integer, ? extends SortedMap<Long, ?>> wanted, Consumer<PipelineRecord> records) {
        scan(
                record -> {
                    ConsumerRecord<byte[], byte[]> read = requireNonNull(record.origin);
                    if (requireNonNull(wanted.get(read.partition())).containsKey(read.offset())) {
                        records.accept(record);
                    }
                },
                (partition, log) -> wanted.containsKey(partition)
                        ? ranges(requireNonNull(wanted.get(partition))
                                .subMap(log.start(), log.endExclusive())
                                .keySet())
                        : List.of());
    }

    private static List<OffsetRange> ranges(Set<Long> ascending) {
        Deque<OffsetRange> ranges = new ArrayDeque<>();
        for (long offset : ascending) {
            boolean near = !ranges.isEmpty() && offset - ranges.getLast().endExclusive() <= MAX_GAP;
            ranges.add(new OffsetRange(near ? ranges.removeLast().start() : offset, offset + 1));
        }
        return List.copyOf(ranges);
    }

    private void scan(Consumer<PipelineRecord> records, BiFunction<Integer, OffsetRange, List<OffsetRange>> parts) {
        KafkaClients clients = context.cluster(topic);
        try (TopicMetadata topics = clients.topics();
                KafkaConsumer<byte[], byte[]> consumer = clients.consumer(null)) {
            List<TopicPartition> partitions = topics.describe(topic.name()).partitions();
            Map<TopicPartition, Long> starts = topics.starts(partitions);
            Map<TopicPartition, Long> ends = topics.readableEnds(partitions, context.warnings());
            for (TopicPartition partition : partitions) {
                OffsetRange log =
                        new OffsetRange(requireNonNull(starts.get(partition)), requireNonNull(ends.get(partition)));
                for (OffsetRange range : parts.apply(partition.partition(), log)) {
                    BoundedReader reader = new BoundedReader(
                            consumer, Map.of(partition, range.start()), Map.of(partition, range.endExclusive()));
                    consumer.resume(List.of(partition));
                    while (reader.remaining() > 0) {
                        reader.poll(record -> records.accept(PipelineRecord.of(record)));
                    }
                }
            }
        } catch (KafkaException e) {
            throw clients.failure("read topic " + topic.name(), e);
        }
    }
}
