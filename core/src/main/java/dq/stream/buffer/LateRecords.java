package dq.stream.buffer;

import dq.connector.kafka.TopicIds;
import dq.engine.IdSet;
import dq.stream.checkpoint.PartitionCheckpoint;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Keeps a source's late records for a while. No window measures them, but their copies may still reach the target, and
 * must not count as extra there. Each is filed under the last pane that needs it. Not thread-safe.
 */
public final class LateRecords {
    public final Panes panes;

    private final NavigableMap<Long, IdSet> ids = new TreeMap<>();

    public LateRecords(Panes panes) {
        this.panes = panes;
    }

    /** Notes the records that an earlier run kept. They are filed again as they are read again. */
    public void restore(Map<Long, IdSet> saved) {
        saved.forEach(
                (pane, some) -> ids.computeIfAbsent(pane, first -> new IdSet()).addAll(some));
    }

    public void keep(long id, long pane) {
        ids.computeIfAbsent(pane, first -> new IdSet()).add(id, id + 1);
    }

    /** Returns the pane under which a record is kept, if it is. */
    public Optional<Long> paneOf(long id) {
        return ids.descendingMap().entrySet().stream()
                .filter(pane -> pane.getValue().contains(id))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Removes and returns the segments of the panes that start before the given time. */
    public List<Segment> evict(long horizon) {
        ids.headMap(horizon).clear();
        return panes.evict(horizon);
    }

    /** Returns a copy of the kept ids, by pane. */
    public Map<Long, IdSet> saved() {
        LateRecords copy = new LateRecords(panes);
        copy.restore(ids);
        return copy.ids;
    }

    /** Returns the offsets with each {@code resume} moved back to the partition's first kept record. */
    public Map<Integer, PartitionCheckpoint> reachingBack(Map<Integer, PartitionCheckpoint> partitions) {
        Map<Integer, PartitionCheckpoint> moved = new TreeMap<>(partitions);
        ids.values()
                .forEach(some -> some.forEachRun((from, to) -> moved.computeIfPresent(
                        TopicIds.partition(from),
                        (partition, offsets) -> new PartitionCheckpoint(
                                Math.min(offsets.resume(), TopicIds.offset(from)), offsets.seen()))));
        return moved;
    }
}
