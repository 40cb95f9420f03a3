package dq.stream.window;

import dq.result.OffsetRange;
import dq.result.Window;
import dq.stream.checkpoint.PartitionCheckpoint;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Tracks how far one partition has been read, and which of its offsets are in each pane. */
public final class PartitionState {
    /** How many consecutive records must be past a time, so that one outlying timestamp cannot close a window. */
    static final int WITNESSES = 1000;

    public final int partition;
    public final long seen;

    /** For each pane, the first offset that it holds and the offset after its last. */
    final NavigableMap<Long, long[]> panes = new TreeMap<>();

    /** The next offset to read. */
    public long position;

    private final long[] times = new long[WITNESSES];
    private int next;
    private boolean stale;
    private long least = Long.MIN_VALUE;
    private long lastPane;
    private long @Nullable [] lastSpan;

    PartitionState(int partition, PartitionCheckpoint partitionCheckpoint) {
        this.partition = partition;
        seen = partitionCheckpoint.seen();
        position = partitionCheckpoint.resume();
        Arrays.fill(times, Long.MIN_VALUE);
    }

    void recordTime(long time) {
        times[next] = time;
        next = (next + 1) % WITNESSES;
        stale = true;
    }

    void hold(WindowAssigner assigner, long time, long offset) {
        if (lastSpan == null || !assigner.isIn(lastPane, time)) {
            lastPane = assigner.paneOf(time);
            lastSpan = panes.computeIfAbsent(lastPane, first -> new long[] {offset, offset});
        }
        lastSpan[1] = offset + 1;
    }

    void forgetBefore(long pane) {
        panes.headMap(pane).clear();
        lastSpan = null;
    }

    /** Returns whether reading is still behind the checkpoint. A window closed during replay would lack records. */
    boolean replaying() {
        return position < seen;
    }

    boolean passed(long time) {
        if (stale) {
            least = LongStream.of(times).min().orElseThrow();
            stale = false;
        }
        return least >= time;
    }

    /** Returns the offsets from the window's first record to its last, if it has records in this partition. */
    public Optional<OffsetRange> offsets(Window window) {
        return panes.subMap(window.start(), window.endExclusive()).values().stream()
                .map(span -> new OffsetRange(span[0], span[1]))
                .reduce((a, b) ->
                        new OffsetRange(Math.min(a.start(), b.start()), Math.max(a.endExclusive(), b.endExclusive())));
    }

    PartitionCheckpoint partitionCheckpoint() {
        return new PartitionCheckpoint(
                panes.values().stream().mapToLong(span -> span[0]).min().orElse(position), Math.max(seen, position));
    }
}
