package dq.stream;

import static java.util.Objects.requireNonNull;

import dq.Address;
import dq.RunException;
import dq.decode.Unreadable;
import dq.engine.IdSet;
import dq.engine.Selection;
import dq.job.StreamPlan;
import dq.result.OffsetRange;
import dq.result.Position;
import dq.result.SourceResult;
import dq.result.Window;
import dq.run.Backend;
import dq.run.RemoteTopicReader;
import dq.source.Glance;
import dq.source.Messages;
import dq.source.Source;
import dq.source.TopicIds;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One topic source of a running stream: sorts what its tap gives into panes and strays. For one thread. */
final class Inflow {
    private static final long MOST_AHEAD = Duration.ofHours(1).toMillis();

    final Source source;
    final String topic;
    final Tap tap;
    final Lane lane;

    private final Setting setting;
    private final Glance glance;
    private final Messages messages;
    private final Panes panes;
    private final boolean margin;
    private String topicId = "";
    private Strays strays;
    private @Nullable Track current;

    /** The records that were refused as too far ahead. By the time that they are read again, they may not be. */
    private IdSet refused = new IdSet();

    /** Null unless workers read the records. */
    private final @Nullable RemoteTopicReader remote;

    Inflow(Source source, Tap tap, Setting setting, Backend backend) {
        remote = backend.remoteReader(
                        source,
                        setting.selection(source),
                        setting.options().inputs().kafka())
                .orElse(null);
        this.source = source;
        this.tap = tap;
        this.setting = setting;
        topic = ((Address.Topic) source.address()).name();
        glance = new Glance(source.topic());
        messages = new Messages(source.topic(), setting.selection(source));
        panes = new Panes(setting.grid(), setting.scratch());
        strays = setting.newStrays(source);
        margin = setting.selection(source).has(Selection.Extra.COUNTERPARTS);
        lane = setting.newLane(source);
    }

    /** Begins where the checkpoint says or, without one, where {@code start} does. */
    void open(Checkpoint.@Nullable Topic saved, Tap.Extent extent) {
        topicId = extent.id();
        if (saved == null) {
            startOffsets(extent).forEach((partition, offset) -> follow(partition, new Mark(offset, offset)));
            return;
        }
        topicId = saved.id();
        refused.addAll(saved.refused());
        requireSameTopic(extent);
        saved.marks().forEach((partition, mark) -> {
            long start = extent.starts().getOrDefault(partition, 0L);
            long end = extent.ends().getOrDefault(partition, 0L);
            if (mark.resume() < start || mark.seen() > end) {
                throw new RunException("Cannot resume %s-%s at offset %s: its log now %s. %s"
                        .formatted(
                                topic,
                                partition,
                                mark.resume(),
                                mark.resume() < start ? "starts at " + start : "ends at " + end,
                                setting.remedy()));
            }
            follow(partition, mark);
        });
        adopt(extent);
    }

    private Map<Integer, Long> startOffsets(Tap.Extent extent) {
        if (setting.plan().start() instanceof StreamPlan.Start.Latest) {
            return extent.ends();
        }
        if (setting.plan().start() instanceof StreamPlan.Start.At at && !glance.needsValue()) {
            Map<Integer, Long> offsets = new HashMap<>(extent.ends());
            offsets.putAll(tap.offsetsAt(Math.max(0, at.time().toEpochMilli())));
            offsets.keySet().retainAll(extent.ends().keySet());
            return offsets;
        }
        return extent.starts();
    }

    /** Follows the partitions that are new, from their first record. */
    void adopt(Tap.Extent extent) {
        requireSameTopic(extent);
        extent.ends().keySet().stream()
                .filter(partition -> !lane.tracks.containsKey(partition))
                .toList()
                .forEach(partition -> follow(partition, new Mark(0, 0)));
    }

    private void requireSameTopic(Tap.Extent extent) {
        if (!extent.id().equals(topicId)) {
            throw new RunException("Topic " + topic
                    + " is not the one that was read before: it was deleted and made again, or this is another cluster. "
                    + setting.remedy());
        }
    }

    private void follow(int partition, Mark mark) {
        lane.add(partition, mark);
        tap.follow(partition, mark.resume());
    }

    /** Returns whether any partition moved. */
    boolean poll(Duration wait, Set<Integer> paused, WindowCloser closer, LongSupplier clock) {
        tap.pause(paused);
        long latest = clock.getAsLong() + MOST_AHEAD;
        Map<Integer, Long> moved = remote == null
                ? tap.poll(wait, record -> accept(record, closer, latest))
                : remote.poll(
                        lane.tracks.values().stream()
                                .filter(track -> !paused.contains(track.partition))
                                .map(track -> new RemoteTopicReader.Cursor(track.partition, track.position, track.seen))
                                .toList(),
                        tap::stableEnds,
                        new Window(closer.onTimeFrom(), latest + 1),
                        (partition, offset, time, stray) -> accept(partition, offset, time, stray, closer, latest));
        moved.forEach((partition, next) -> lane.track(partition).position = next);
        return !moved.isEmpty();
    }

    private void accept(ConsumerRecord<byte[], byte[]> record, WindowCloser closer, long latest) {
        Track track = track(record.partition());
        try {
            byte[] row = messages.row(record);
            byte[] kept = messages.withColumns(record, row);
            if (row == null && glance.needsValue()) {
                if (record.offset() >= track.seen) {
                    strays.addTombstone();
                }
                return;
            }
            long time = glance.time(record.timestamp(), row);
            WindowCloser.Placement placement = place(track, record.offset(), time, closer, latest);
            if (placement.keep()) {
                panes.add(TopicIds.of(record.partition(), record.offset()), time, kept);
            }
            if (placement.late()) {
                addLate(track, record.offset(), time, row);
            }
        } catch (Unreadable e) {
            addMalformed(track, record.offset(), record.value(), e);
        }
    }

    /** Likewise for a record that a worker has seen. */
    private void accept(
            int partition,
            long offset,
            long timestamp,
            RemoteTopicReader.@Nullable Stray stray,
            WindowCloser closer,
            long latest) {
        Track track = track(partition);
        try {
            if (stray != null && stray.fault() != null) {
                throw new Unreadable(stray.fault());
            }
            long time = glance.time(timestamp, null);
            WindowCloser.Placement placement = place(track, offset, time, closer, latest);
            if (placement.keep()) {
                panes.addId(TopicIds.of(partition, offset), time);
            }
            if (placement.late()) {
                addLate(track, offset, time, requireNonNull(stray).row());
            }
        } catch (Unreadable e) {
            addMalformed(track, offset, stray == null ? null : stray.value(), e);
        }
    }

    private Track track(int partition) {
        if (current == null || current.partition != partition) {
            current = lane.track(partition);
        }
        return current;
    }

    private WindowCloser.Placement place(Track track, long offset, long time, WindowCloser closer, long latest)
            throws Unreadable {
        long id = TopicIds.of(track.partition, offset);
        if (offset >= track.seen ? time > latest : refused.contains(id)) {
            refused.add(id, id + 1);
            throw new Unreadable("its time, " + Instant.ofEpochMilli(time) + ", is over an hour ahead of the clock");
        }
        return closer.place(lane, track, offset, time);
    }

    private void addLate(Track track, long offset, long time, byte @Nullable [] row) throws Unreadable {
        if (row == null) {
            strays.addTombstone();
        } else {
            strays.addLate(new Position.InTopic(topic, track.partition, offset), glance.record(row), time);
        }
    }

    private void addMalformed(Track track, long offset, byte @Nullable [] value, Unreadable cause) {
        if (offset >= track.seen) {
            strays.addMalformed(
                    new Position.InTopic(topic, track.partition, offset),
                    Glance.text(value),
                    String.valueOf(cause.getMessage()));
        }
    }

    SourceResult.Counts unreported() {
        return strays.counts();
    }

    /** What a window has of this topic, with the strays so far. Without a window, only those. */
    Cut cut(@Nullable Window window) {
        Strays taken = strays;
        strays = setting.newStrays(source);
        if (window == null) {
            return new Cut(source, List.of(), List.of(), List.of(), Map.of(), taken);
        }
        Map<String, OffsetRange> offsets = new LinkedHashMap<>();
        lane.tracks.forEach((partition, track) ->
                track.offsets(window).ifPresent(range -> offsets.put(topic + "-" + partition, range)));
        return new Cut(
                source,
                panes.take(setting.grid().paneOf(window.start() - lane.memory), window.start()),
                panes.take(window.start(), window.endExclusive()),
                margin
                        ? panes.take(
                                window.endExclusive(),
                                setting.counterparts(source, window).endExclusive())
                        : List.of(),
                offsets,
                taken);
    }

    List<Segment> evict(WindowCloser closer) {
        return panes.evict(closer.horizon(lane));
    }

    /** Valid as a checkpoint only while no stray is unreported. */
    Checkpoint.Topic progress() {
        Map<Integer, Mark> marks = lane.marks();
        IdSet again = new IdSet();
        marks.forEach((partition, mark) ->
                again.add(TopicIds.of(partition, mark.resume()), TopicIds.of(partition, mark.seen())));
        Checkpoint.Topic progress =
                new Checkpoint.Topic(topic, topicId, glance.timeSource(), marks, refused.within(again));
        refused = refused.within(again);
        return progress;
    }
}
