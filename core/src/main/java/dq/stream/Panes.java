package dq.stream;

import dq.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One topic's records by pane, until no window needs them. For one thread. */
final class Panes {
    /** More than this goes to disk. */
    private static final long MOST_IN_MEMORY = 16 << 20;

    private final Grid grid;
    private final Scratch scratch;
    private final NavigableMap<Long, Segment> open = new TreeMap<>();
    private final NavigableMap<Long, List<Segment>> sealed = new TreeMap<>();
    private long memory;
    private long lastPane;
    private @Nullable Segment last;

    Panes(Grid grid, Scratch scratch) {
        this.grid = grid;
        this.scratch = scratch;
    }

    void add(long id, long time, byte @Nullable [] value) {
        memory += segment(time).add(id, time, value);
        if (memory > MOST_IN_MEMORY) {
            open.values().forEach(Segment::spill);
            memory = 0;
        }
    }

    /** Adds a record that stays in its topic until workers fetch it. */
    void addId(long id, long time) {
        segment(time).addId(id);
    }

    private Segment segment(long time) {
        if (last == null || !grid.isIn(lastPane, time)) {
            lastPane = grid.paneOf(time);
            last = open.computeIfAbsent(lastPane, first -> new Segment(scratch));
        }
        return last;
    }

    /** The segments of the panes in that range. Nothing more is added to them. */
    List<Segment> take(long from, long toExclusive) {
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

    /** Gives up the segments of the panes before that one. */
    List<Segment> evict(long horizon) {
        List<Segment> old = take(Long.MIN_VALUE, horizon);
        sealed.headMap(horizon).clear();
        return old;
    }
}
