package dq.stream;

import dq.RunException;
import dq.Tasks;
import dq.stream.window.OffsetSnapshot;
import dq.stream.window.TopicState;
import dq.stream.window.WindowReadiness;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** Fetches the topics' end offsets on a background thread, and retries while brokers are down. Not thread-safe. */
final class OffsetPoller {
    private static final long EAGER_NANOS = Duration.ofMillis(100).toNanos();
    private static final long IDLE_NANOS = Duration.ofSeconds(1).toNanos();

    /** An offset snapshot, with the extent of each source's topic at that time. */
    record Polled(OffsetSnapshot offsetSnapshot, Map<String, TopicReader.Extent> extents) {}

    private final List<TopicIngestor> ingestors;
    private final @Nullable String group;
    private final LongSupplier clock;
    private final ExecutorService thread;
    private @Nullable Future<Polled> asking;
    private long lastAsked = System.nanoTime();
    private @Nullable String trouble;

    OffsetPoller(List<TopicIngestor> ingestors, @Nullable String group, LongSupplier clock, ExecutorService thread) {
        this.ingestors = ingestors;
        this.group = group;
        this.clock = clock;
        this.thread = thread;
    }

    /** Takes a snapshot, and blocks. Closing windows relies on the order of the reads: see {@link OffsetSnapshot}. */
    Polled take() {
        long time = clock.getAsLong();
        Map<String, Map<Integer, Long>> committed = new HashMap<>();
        for (TopicIngestor ingestor : ingestors) {
            if (group != null && ingestor.topicState.roles.contains(TopicState.Role.INPUT)) {
                committed.put(ingestor.source.name(), ingestor.reader.committed(group));
            }
        }
        Map<String, TopicReader.Extent> extents = new HashMap<>();
        Map<String, Map<Integer, Long>> ends = new HashMap<>();
        for (TopicIngestor ingestor : ingestors) {
            TopicReader.Extent extent = ingestor.reader.extent();
            extents.put(ingestor.source.name(), extent);
            ends.put(ingestor.source.name(), extent.ends());
        }
        return new Polled(new OffsetSnapshot(time, committed, ends), extents);
    }

    /** Returns a new snapshot if one is ready. It requests snapshots periodically, more often while a window waits. */
    Optional<Polled> poll(WindowReadiness readiness) {
        boolean eager = readiness instanceof WindowReadiness.Ends || readiness instanceof WindowReadiness.Group;
        if (asking == null && System.nanoTime() - lastAsked > (eager ? EAGER_NANOS : IDLE_NANOS)) {
            lastAsked = System.nanoTime();
            asking = thread.submit(this::take);
        }
        if (asking == null || !asking.isDone()) {
            return Optional.empty();
        }
        try {
            Polled taken = Tasks.await(asking);
            trouble = null;
            return Optional.of(taken);
        } catch (RunException e) {
            if (!(e.getCause() instanceof RetriableException)) {
                throw e;
            }
            trouble = e.getMessage();
            return Optional.empty();
        } finally {
            asking = null;
        }
    }

    /** Returns why the last attempt failed, if it did. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }
}
