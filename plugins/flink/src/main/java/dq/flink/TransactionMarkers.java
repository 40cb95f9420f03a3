package dq.flink;

import static java.util.Objects.requireNonNull;

import dq.kafka.BoundedReader;
import dq.kafka.TopicMetadata;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Advances idle partitions past the transaction markers after their last record, which workers never see. Otherwise
 * retention could delete the stored offset, and a later run would report lost records. Not thread-safe.
 */
final class TransactionMarkers {
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final TransformSpec spec;
    private final long intervalNanos;
    private final Map<PartitionProcessor, Long> earlier = new HashMap<>();
    private long looked = System.nanoTime();

    TransactionMarkers(TransformSpec spec) {
        this.spec = spec;
        intervalNanos = Collections.min(List.of(INTERVAL, spec.clients().renewalInterval()))
                .toNanos();
    }

    /** Advances the partitions that have not moved for a whole interval. It checks at most once per interval. */
    void pass(Collection<PartitionProcessor> processors) {
        if (System.nanoTime() - looked < intervalNanos) {
            return;
        }
        Map<TopicPartition, PartitionProcessor> quiet = new HashMap<>();
        for (PartitionProcessor processor : processors) {
            if (Long.valueOf(processor.position()).equals(earlier.put(processor, processor.position()))) {
                quiet.put(new TopicPartition(spec.topic(), processor.partition), processor);
            }
        }
        if (!quiet.isEmpty()) {
            try (TopicMetadata topics =
                    spec.clients().waiting(Duration.ofMinutes(1)).topics()) {
                topics.stableEnds(quiet.keySet()).forEach((partition, end) -> {
                    PartitionProcessor processor = requireNonNull(quiet.get(partition));
                    if (processor.position() < end && holdsNoRecord(partition, processor.position(), end)) {
                        processor.skipTo(end);
                    }
                });
            }
        }
        looked = System.nanoTime();
    }

    private boolean holdsNoRecord(TopicPartition partition, long start, long end) {
        try {
            AtomicBoolean found = new AtomicBoolean();
            BoundedReader.range(spec.clients(), partition, start, end, record -> found.set(true), found::get);
            return !found.get();
        } catch (OffsetOutOfRangeException unknown) {
            // If the deleted offsets held records, Flink's own reader reports the failure.
            return false;
        } catch (KafkaException e) {
            throw spec.clients().failure("read topic " + spec.topic(), e);
        }
    }
}
