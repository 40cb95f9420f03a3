package dq.stream.window;

import dq.job.StreamConfig;
import dq.result.Window;

/** Maps times to windows and panes. All values are milliseconds, and a window is identified by its start. */
public record WindowAssigner(long size, long slide, long pane, long grace) {
    private static final long MAX_READ_ON = 60_000;

    public static WindowAssigner of(StreamConfig plan) {
        return new WindowAssigner(
                plan.window().toMillis(),
                plan.slide().toMillis(),
                plan.pane(),
                plan.grace().toMillis());
    }

    Window window(long start) {
        return new Window(start, start + size);
    }

    public long deadline(Window window) {
        return window.endExclusive() + grace;
    }

    /**
     * Returns the time that a backlog is read past before the window closes. This is the end of the deadline's pane if
     * that is near, because a pane that is loaded in two parts makes every query on it slower to plan.
     */
    long readThrough(Window window) {
        long deadline = deadline(window);
        long paneEnd = paneOf(deadline - 1) + pane;
        return paneEnd - deadline <= MAX_READ_ON ? paneEnd : deadline;
    }

    /**
     * Returns how many milliseconds a matching target record may precede its window under {@code wait-for}. Without this
     * limit, no target record could ever be discarded.
     */
    public long earliness() {
        return Math.max(size, grace);
    }

    public long paneOf(long time) {
        return time - Math.floorMod(time, pane);
    }

    /** Returns whether the pane with this start contains the time. It is called per record, and avoids a division. */
    public boolean isIn(long start, long time) {
        return time >= start && time < start + pane;
    }

    /** Returns the start of the first window that contains the time. */
    public long firstWith(long time) {
        return lastWith(time - size) + slide;
    }

    public long lastWith(long time) {
        return time - Math.floorMod(time, slide);
    }
}
