package dq.pipeline;

import static java.util.Objects.requireNonNull;

import dq.kafka.BoundedRead;
import dq.kafka.Topics;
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
 * Moves quiet lanes past the transaction markers after their last record, which no worker is given. Retention would
 * otherwise pass their offsets, and a later run take that for lost records. For one thread.
 */
final class Markers {
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final Plan plan;
    private final long intervalNanos;
    private final Map<Lane, Long> earlier = new HashMap<>();
    private long looked = System.nanoTime();

    Markers(Plan plan) {
        this.plan = plan;
        intervalNanos = Collections.min(List.of(INTERVAL, plan.cluster().renewalInterval()))
                .toNanos();
    }

    /** Does nothing until an interval has gone by. A lane is quiet if it has stood still for one. */
    void pass(Collection<Lane> lanes) {
        if (System.nanoTime() - looked < intervalNanos) {
            return;
        }
        Map<TopicPartition, Lane> quiet = new HashMap<>();
        for (Lane lane : lanes) {
            if (Long.valueOf(lane.position()).equals(earlier.put(lane, lane.position()))) {
                quiet.put(new TopicPartition(plan.topic(), lane.partition), lane);
            }
        }
        if (!quiet.isEmpty()) {
            try (Topics topics = plan.cluster().waiting(Duration.ofMinutes(1)).topics()) {
                topics.stableEnds(quiet.keySet()).forEach((partition, end) -> {
                    Lane lane = requireNonNull(quiet.get(partition));
                    if (lane.position() < end && holdsNoRecord(partition, lane.position(), end)) {
                        lane.skipTo(end);
                    }
                });
            }
        }
        looked = System.nanoTime();
    }

    private boolean holdsNoRecord(TopicPartition partition, long start, long end) {
        try {
            AtomicBoolean found = new AtomicBoolean();
            BoundedRead.range(plan.cluster(), partition, start, end, record -> found.set(true), found::get);
            return !found.get();
        } catch (OffsetOutOfRangeException unknown) {
            // If those were records, the engine's own reader fails.
            return false;
        } catch (KafkaException e) {
            throw plan.cluster().failure("read topic " + plan.topic(), e);
        }
    }
}
