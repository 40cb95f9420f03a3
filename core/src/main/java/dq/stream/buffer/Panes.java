package dq.stream.buffer;

import dq.ScratchFolder;
import dq.result.Window;
import dq.stream.window.WindowAssigner;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds one topic's records, grouped by pane, until no window needs them. A pane is a time interval that no window
 * boundary cuts, so every window consists of whole panes. Not thread-safe.
 */
public final class Panes {
    /** When the open segments hold more bytes than this, they are spilled to disk. */
    private static final long MAX_IN_MEMORY = 16 << 20;

    private final WindowAssigner assigner;
    private final ScratchFolder scratch;
    private final NavigableMap<Long, Segment> open = new TreeMap<>();
    private final NavigableMap<Long, List<Segment>> sealed = new TreeMap<>();
    private long memory;
    private long lastPane;
    private @Nullable Segment last;

    public Panes(WindowAssigner assigner, ScratchFolder scratch) {
        this.assigner = assigner;
        this.scratch = scratch;
    }

    /** Adds a record to the pane that contains {@code filedAt}. That is the record's own time, unless it is late. */
    public void add(long filedAt, long id, long time, byte @Nullable [] value) {
        memory += segment(filedAt).add(id, time, value);
        if (memory > MAX_IN_MEMORY) {
            open.values().forEach(Segment::spill);
            memory = 0;
        }
    }

    /** Adds only the id of a record, which stays in its topic until workers fetch it. */
    public void addId(long filedAt, long id) {
        segment(filedAt).addId(id);
    }

    private Segment segment(long time) {
        if (last == null || !assigner.isIn(lastPane, time)) {
            lastPane = assigner.paneOf(time);
            last = open.computeIfAbsent(
                    lastPane, first -> new Segment(new Window(first, first + assigner.pane()), scratch));
        }
        return last;
    }

    /** Returns the segments of the panes in the time range, and seals them so that no more records are added. */
    public List<Segment> take(long from, long toExclusive) {
        SortedMap<Long, Segment> sealing = open.subMap(from, toExclusive);
        sealing.forEach((pane, segment) -> {
            memory -= segment.memory();
            sealed.computeIfAbsent(pane, first -> new ArrayList<>()).add(segment);
        });
        sealing.clear();
        last = null;
        return sealed.subMap(from, toExclusive).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Removes and returns the segments of the panes that start before the given time. */
    public List<Segment> evict(long horizon) {
        List<Segment> old = take(Long.MIN_VALUE, horizon);
        sealed.headMap(horizon).clear();
        return old;
    }
}
