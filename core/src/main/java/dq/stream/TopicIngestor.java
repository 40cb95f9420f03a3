package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.connector.SourceConfig;
import dq.connector.kafka.DecodedRecord;
import dq.connector.kafka.KafkaRecordDecoder;
import dq.connector.kafka.TimestampExtractor;
import dq.connector.kafka.TopicIds;
import dq.engine.IdSet;
import dq.engine.Projection;
import dq.io.Address;
import dq.job.StreamConfig;
import dq.result.OffsetRange;
import dq.result.Position;
import dq.result.SourceResult;
import dq.result.Window;
import dq.run.Backend;
import dq.run.RemoteTopicReader;
import dq.stream.buffer.LateRecords;
import dq.stream.buffer.Panes;
import dq.stream.buffer.Segment;
import dq.stream.buffer.UnwindowedRecords;
import dq.stream.buffer.WindowInput;
import dq.stream.checkpoint.Checkpoint;
import dq.stream.checkpoint.PartitionCheckpoint;
import dq.stream.window.PartitionState;
import dq.stream.window.TopicState;
import dq.stream.window.WindowCloser;
import dq.stream.window.WindowReadiness;
import dq.value.MalformedRecordException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one topic source of a running stream. It stores records in {@link Panes}, and collects late or malformed
 * records in {@link UnwindowedRecords}. Not thread-safe.
 */
final class TopicIngestor {
    private static final long MAX_AHEAD = Duration.ofHours(1).toMillis();

    final SourceConfig source;
    final String topic;
    final TopicReader reader;
    final TopicState topicState;

    private final StreamContext context;
    private final TimestampExtractor extractor;
    private final KafkaRecordDecoder decoder;
    private final Panes panes;
    private final LateRecords late;
    private final boolean keepsLate;

    /** By partition, the first offset of this poll that could not be decoded because a server was away. */
    private final Map<Integer, Long> undecoded = new HashMap<>();

    private @Nullable RunException outage;
    private String topicId = "";
    private UnwindowedRecords unwindowed;
    private @Nullable PartitionState current;

    /**
     * The records that were rejected because their time was too far ahead of the clock. They are remembered so that a
     * replay rejects them too, even if the clock has caught up by then.
     */
    private IdSet refused = new IdSet();

    /** The reader that runs on the engine's workers, or null if this process reads the records. */
    private final @Nullable RemoteTopicReader remote;

    TopicIngestor(SourceConfig source, TopicReader reader, StreamContext context, Backend backend) {
        remote = backend.remoteReader(
                        source,
                        context.selection(source),
                        context.options().readContext().kafka())
                .orElse(null);
        this.source = source;
        this.reader = reader;
        this.context = context;
        topic = ((Address.Topic) source.address()).name();
        extractor = new TimestampExtractor(source.topic());
        decoder = new KafkaRecordDecoder(source.topic(), context.selection(source));
        panes = new Panes(context.assigner(), context.scratch());
        unwindowed = context.newUnwindowed(source);
        late = new LateRecords(new Panes(context.assigner(), context.scratch()));
        keepsLate = context.selection(source).has(Projection.Extra.UNMEASURED);
        topicState = context.newTopicState(source);
    }

    /** Starts reading at the checkpoint's offsets or, without a checkpoint, where the {@code start} key says. */
    void open(Checkpoint.@Nullable Topic saved, TopicReader.Extent extent) {
        topicId = extent.id();
        if (saved == null) {
            startOffsets(extent)
                    .forEach((partition, offset) -> follow(partition, new PartitionCheckpoint(offset, offset)));
            return;
        }
        topicId = saved.id();
        refused.addAll(saved.refused());
        late.restore(saved.late());
        requireSameTopic(extent);
        saved.partitions().forEach((partition, partitionCheckpoint) -> {
            long start = extent.starts().getOrDefault(partition, 0L);
            long end = extent.ends().getOrDefault(partition, 0L);
            if (partitionCheckpoint.resume() < start || partitionCheckpoint.seen() > end) {
                throw new RunException("Cannot resume %s-%s at offset %s: its log now %s. %s"
                        .formatted(
                                topic,
                                partition,
                                partitionCheckpoint.resume(),
                                partitionCheckpoint.resume() < start ? "starts at " + start : "ends at " + end,
                                context.remedy()));
            }
            follow(partition, partitionCheckpoint);
        });
        adopt(extent);
    }

    private Map<Integer, Long> startOffsets(TopicReader.Extent extent) {
        if (context.plan().start() instanceof StreamConfig.Start.Latest) {
            return extent.ends();
        }
        if (context.plan().start() instanceof StreamConfig.Start.At at && !extractor.needsValue()) {
            Map<Integer, Long> offsets = new HashMap<>(extent.ends());
            offsets.putAll(reader.offsetsAt(Math.max(0, at.time().toEpochMilli())));
            offsets.keySet().retainAll(extent.ends().keySet());
            return offsets;
        }
        return extent.starts();
    }

    /** Starts reading any new partitions from their first record. */
    void adopt(TopicReader.Extent extent) {
        requireSameTopic(extent);
        extent.ends().keySet().stream()
                .filter(partition -> !topicState.partitionStates.containsKey(partition))
                .toList()
                .forEach(partition -> follow(partition, new PartitionCheckpoint(0, 0)));
    }

    private void requireSameTopic(TopicReader.Extent extent) {
        if (!extent.id().equals(topicId)) {
            throw new RunException("Topic " + topic
                    + " is not the one that was read before: it was deleted and made again, or this is another cluster. "
                    + context.remedy());
        }
    }

    private void follow(int partition, PartitionCheckpoint partitionCheckpoint) {
        topicState.add(partition, partitionCheckpoint);
        reader.follow(partition, partitionCheckpoint.resume());
    }

    /** Polls the topic once, and returns whether any partition advanced. */
    boolean poll(Duration wait, Set<Integer> paused, WindowCloser closer, LongSupplier clock) {
        reader.pause(paused);
        long latest = clock.getAsLong() + MAX_AHEAD;
        undecoded.clear();
        Map<Integer, Long> moved = remote == null
                ? reader.poll(wait, record -> accept(record, closer, latest))
                : remote.poll(
                        topicState.partitionStates.values().stream()
                                .filter(partitionState -> !paused.contains(partitionState.partition))
                                .map(partitionState -> new RemoteTopicReader.Cursor(
                                        partitionState.partition, partitionState.position, partitionState.seen))
                                .toList(),
                        reader::stableEnds,
                        new Window(closer.onTimeFrom(), latest + 1),
                        (partition, offset, time, unwindowed) ->
                                accept(partition, offset, time, unwindowed, closer, latest));
        moved.forEach((partition, next) -> topicState.partitionState(partition).position = next);
        undecoded.forEach((partition, offset) -> {
            topicState.partitionState(partition).position = offset;
            reader.follow(partition, offset);
        });
        if (undecoded.isEmpty() && !moved.isEmpty()) {
            outage = null;
        }
        return undecoded.isEmpty() && !moved.isEmpty();
    }

    /** Returns why records cannot be decoded at present. They are fetched again by the next poll. */
    Optional<RunException> outage() {
        return Optional.ofNullable(outage);
    }

    private void accept(ConsumerRecord<byte[], byte[]> record, WindowCloser closer, long latest) {
        if (!undecoded.isEmpty()) {
            undecoded.putIfAbsent(record.partition(), record.offset());
            return;
        }
        PartitionState partitionState = track(record.partition());
        try {
            DecodedRecord decoded = decoder.decode(record);
            byte[] row = decoded.row();
            if (decoded.redundant() || (decoded.stored() == null && extractor.needsValue())) {
                if (!decoded.redundant() && record.offset() >= partitionState.seen) {
                    unwindowed.addTombstone();
                }
                return;
            }
            long id = TopicIds.of(record.partition(), record.offset());
            long time = extractor.time(record.timestamp(), row);
            WindowCloser.Placement placement = place(partitionState, record.offset(), time, closer, latest);
            if (placement.keep()) {
                panes.add(time, id, time, decoded.stored());
            }
            if (placement.late()) {
                addLate(partitionState, record.offset(), time, row);
            }
            Optional<Long> latePane = latePane(id, time, placement, closer, latest);
            if (latePane.isPresent()) {
                late.panes.add(latePane.get(), id, time, decoded.stored());
            }
        } catch (MalformedRecordException e) {
            addMalformed(partitionState, record.offset(), record.value(), e);
        } catch (RunException e) {
            if (!(e.getCause() instanceof RetriableException)) {
                throw e;
            }
            outage = e;
            undecoded.put(record.partition(), record.offset());
        }
    }

    /** Returns the pane under which to keep a record that is late, or that was late in an earlier run. */
    private Optional<Long> latePane(
            long id, long time, WindowCloser.Placement placement, WindowCloser closer, long latest) {
        if (!keepsLate || time >= closer.onTimeFrom()) {
            return Optional.empty();
        }
        if (placement.late()) {
            long arrival = Math.max(latest - MAX_AHEAD, closer.onTimeFrom());
            late.keep(id, context.assigner().paneOf(arrival + context.lateMillis()));
        }
        return late.paneOf(id);
    }

    /** Stores or reports a record that a worker has read, in the same way as a record that this process has read. */
    private void accept(
            int partition,
            long offset,
            long timestamp,
            RemoteTopicReader.@Nullable UnwindowedRecord unwindowed,
            WindowCloser closer,
            long latest) {
        PartitionState partitionState = track(partition);
        try {
            if (unwindowed != null && unwindowed.fault() != null) {
                throw new MalformedRecordException(unwindowed.fault());
            }
            long time = extractor.time(timestamp, null);
            WindowCloser.Placement placement = place(partitionState, offset, time, closer, latest);
            long id = TopicIds.of(partition, offset);
            if (placement.keep()) {
                panes.addId(time, id);
            }
            latePane(id, time, placement, closer, latest).ifPresent(pane -> late.panes.addId(pane, id));
            if (placement.late()) {
                addLate(partitionState, offset, time, requireNonNull(unwindowed).row());
            }
        } catch (MalformedRecordException e) {
            addMalformed(partitionState, offset, unwindowed == null ? null : unwindowed.value(), e);
        }
    }

    private PartitionState track(int partition) {
        if (current == null || current.partition != partition) {
            current = topicState.partitionState(partition);
        }
        return current;
    }

    private WindowCloser.Placement place(
            PartitionState partitionState, long offset, long time, WindowCloser closer, long latest)
            throws MalformedRecordException {
        long id = TopicIds.of(partitionState.partition, offset);
        if (offset >= partitionState.seen ? time > latest : refused.contains(id)) {
            refused.add(id, id + 1);
            throw new MalformedRecordException(
                    "its time, " + Instant.ofEpochMilli(time) + ", is over an hour ahead of the clock");
        }
        return closer.place(topicState, partitionState, offset, time);
    }

    private void addLate(PartitionState partitionState, long offset, long time, byte @Nullable [] row)
            throws MalformedRecordException {
        if (row == null) {
            unwindowed.addTombstone();
        } else {
            unwindowed.addLate(
                    new Position.InTopic(topic, partitionState.partition, offset), extractor.record(row), time);
        }
    }

    private void addMalformed(
            PartitionState partitionState, long offset, byte @Nullable [] value, MalformedRecordException cause) {
        if (offset >= partitionState.seen) {
            unwindowed.addMalformed(
                    new Position.InTopic(topic, partitionState.partition, offset),
                    TimestampExtractor.text(value),
                    String.valueOf(cause.getMessage()));
        }
    }

    SourceResult.Counts unreported() {
        return unwindowed.counts();
    }

    /** Returns this topic's input to a window, with the unwindowed records so far. A null window gets only those. */
    WindowInput takeInput(WindowReadiness.@Nullable Due due) {
        UnwindowedRecords taken = unwindowed;
        unwindowed = context.newUnwindowed(source);
        if (due == null) {
            return new WindowInput(source, List.of(), List.of(), List.of(), List.of(), Map.of(), taken);
        }
        Window window = due.window();
        Map<String, OffsetRange> offsets = new LinkedHashMap<>();
        topicState.partitionStates.forEach((partition, partitionState) ->
                partitionState.offsets(window).ifPresent(range -> offsets.put(topic + "-" + partition, range)));
        return new WindowInput(
                source,
                panes.take(context.assigner().paneOf(window.start() - topicState.retentionMillis), window.start()),
                panes.take(window.start(), window.endExclusive()),
                panes.take(window.endExclusive(), context.marginEnd(source, due)),
                late.panes.take(Long.MIN_VALUE, Long.MAX_VALUE),
                offsets,
                taken);
    }

    List<Segment> evict(WindowCloser closer) {
        return Stream.concat(panes.evict(closer.horizon(topicState)).stream(), late.evict(closer.onTimeFrom()).stream())
                .toList();
    }

    /** Returns the topic's progress. It is valid as a checkpoint only if all unwindowed records have been reported. */
    Checkpoint.Topic progress() {
        Map<Integer, PartitionCheckpoint> partitions = late.reachingBack(topicState.partitions());
        IdSet again = new IdSet();
        partitions.forEach((partition, partitionCheckpoint) -> again.add(
                TopicIds.of(partition, partitionCheckpoint.resume()),
                TopicIds.of(partition, partitionCheckpoint.seen())));
        Checkpoint.Topic progress = new Checkpoint.Topic(
                topic, topicId, extractor.timeSource(), partitions, refused.intersection(again), late.saved());
        refused = refused.intersection(again);
        return progress;
    }
}
