package dq.connector.kafka;

import dq.engine.IdSet;
import dq.kafka.BoundedReader;
import dq.kafka.KafkaClients;
import dq.kafka.TopicMetadata;
import dq.result.OffsetRange;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of a topic's offsets, which one consumer reads. The consumer joins no group and commits nothing.
 *
 * @param topicId the id that the topic must still have after the read, or empty if the caller checks that
 * @param ranges the offsets to read, by partition
 * @param ids the row ids of the records to keep, in the text form of {@link IdSet}; null keeps all records
 */
public record KafkaSplit(
        String topicId,
        SortedMap<Integer, OffsetRange> ranges,
        @Nullable String ids) implements Split {
    /** Plans one split of all ranges for the embedded engine, or one or more per partition for a distributed engine. */
    static List<Split> plan(
            String topicId,
            SortedMap<Integer, OffsetRange> ranges,
            @Nullable IdSet ids,
            @Nullable LongUnaryOperator splitBytes) {
        KafkaSplit whole = new KafkaSplit(topicId, ranges, ids == null ? null : ids.toString());
        if (splitBytes == null) {
            return List.of(whole);
        }
        long step = Math.max(1, splitBytes.applyAsLong(whole.bytes()) / KafkaSource.RECORD_BYTES);
        List<Split> splits = new ArrayList<>();
        ranges.forEach((partition, range) -> {
            // An empty range gets a split too, since its offsets belong in the result.
            for (long start = range.start(); start < range.endExclusive() || start == range.start(); start += step) {
                long end = Math.min(range.endExclusive(), start + step);
                IdSet span = new IdSet();
                span.add(TopicIds.of(partition, start), TopicIds.of(partition, end));
                IdSet wanted = ids == null ? null : ids.intersection(span);
                if (wanted == null || !wanted.isEmpty()) {
                    splits.add(new KafkaSplit(
                            topicId,
                            new TreeMap<>(Map.of(partition, new OffsetRange(start, end))),
                            wanted == null ? null : wanted.toString()));
                }
            }
        });
        return splits;
    }

    /** Returns the splits that read the records with the given row ids. */
    public static List<Split> of(IdSet ids, @Nullable LongUnaryOperator splitBytes) {
        SortedMap<Integer, OffsetRange> spans = new TreeMap<>();
        ids.forEachRun((from, to) -> spans.merge(
                TopicIds.partition(from),
                new OffsetRange(TopicIds.offset(from), TopicIds.offset(from) + to - from),
                (first, next) -> new OffsetRange(first.start(), next.endExclusive())));
        return plan("", spans, ids, splitBytes);
    }

    @Override
    public long bytes() {
        return KafkaSource.RECORD_BYTES
                * ranges.values().stream()
                        .mapToLong(range -> range.endExclusive() - range.start())
                        .sum();
    }

    @Override
    public void read(ScanRequest request, RowWriter rows) {
        KafkaSource source = (KafkaSource) request.source();
        String topic = source.topic().name();
        Map<TopicPartition, Long> starts = new HashMap<>();
        Map<TopicPartition, Long> ends = new HashMap<>();
        ranges.forEach((number, range) -> {
            TopicPartition partition = new TopicPartition(topic, number);
            starts.put(partition, range.start());
            ends.put(partition, range.endExclusive());
            rows.offsets(partition.toString(), range);
        });
        KafkaClients clients = source.clients(request.context().kafka());
        try (RecordWriter writer = new RecordWriter(source, request, rows, ids == null ? null : IdSet.parse(ids));
                KafkaConsumer<byte[], byte[]> consumer = clients.consumer(null)) {
            BoundedReader read = new BoundedReader(consumer, starts, ends);
            for (long total = read.remaining(); read.remaining() > 0; ) {
                read.poll(writer::write);
                rows.progress(total - read.remaining(), total);
            }
            requireSameTopic(clients, topic);
            writer.finish();
        } catch (KafkaException e) {
            throw source.failure(clients, e);
        }
    }

    private void requireSameTopic(KafkaClients clients, String topic) {
        if (topicId.isEmpty()) {
            return;
        }
        try (TopicMetadata topics = clients.topics()) {
            if (!topics.describe(topic).id().equals(topicId)) {
                throw new KafkaException("it was deleted and made again meanwhile");
            }
        }
    }
}
