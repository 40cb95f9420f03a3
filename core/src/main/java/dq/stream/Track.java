package dq.stream;

import dq.result.OffsetRange;
import dq.result.Window;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One partition's progress. */
final class Track {
    /** How many records in a row must have passed a time, so that one stray timestamp closes nothing. */
    static final int WITNESSES = 1000;

    final int partition;
    final long seen;

    /** The offsets that each pane holds, as the first and the one after the last. */
    final NavigableMap<Long, long[]> panes = new TreeMap<>();

    /** The next offset to read. */
    long position;

    private final long[] times = new long[WITNESSES];
    private int next;
    private boolean stale;
    private long least = Long.MIN_VALUE;
    private long lastPane;
    private long @Nullable [] lastSpan;

    Track(int partition, Mark mark) {
        this.partition = partition;
        seen = mark.seen();
        position = mark.resume();
        Arrays.fill(times, Long.MIN_VALUE);
    }

    void witness(long time) {
        times[next] = time;
        next = (next + 1) % WITNESSES;
        stale = true;
    }

    void hold(Grid grid, long time, long offset) {
        if (lastSpan == null || !grid.isIn(lastPane, time)) {
            lastPane = grid.paneOf(time);
            lastSpan = panes.computeIfAbsent(lastPane, first -> new long[] {offset, offset});
        }
        lastSpan[1] = offset + 1;
    }

    void forgetBefore(long pane) {
        panes.headMap(pane).clear();
        lastSpan = null;
    }

    /** Until it is back where the checkpoint was taken, a window would lack records that it had then. */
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

    /** From the first to the last of the window's records, if it has any here. */
    Optional<OffsetRange> offsets(Window window) {
        return panes.subMap(window.start(), window.endExclusive()).values().stream()
                .map(span -> new OffsetRange(span[0], span[1]))
                .reduce((a, b) ->
                        new OffsetRange(Math.min(a.start(), b.start()), Math.max(a.endExclusive(), b.endExclusive())));
    }

    Mark mark() {
        return new Mark(
                panes.values().stream().mapToLong(span -> span[0]).min().orElse(position), Math.max(seen, position));
    }
}
