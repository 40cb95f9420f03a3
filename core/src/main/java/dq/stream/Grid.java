package dq.stream;

import dq.job.StreamPlan;
import dq.result.Window;

/** Where windows lie. All in milliseconds; a window is known by its start. */
record Grid(long size, long slide, long pane, long grace) {
    static Grid of(StreamPlan plan) {
        return new Grid(
                plan.window().toMillis(),
                plan.slide().toMillis(),
                plan.pane(),
                plan.grace().toMillis());
    }

    Window window(long start) {
        return new Window(start, start + size);
    }

    long deadline(Window window) {
        return window.endExclusive() + grace;
    }

    long paneOf(long time) {
        return time - Math.floorMod(time, pane);
    }

    /** Whether the pane with that start holds the time. Asked for each record, since it spares a division. */
    boolean isIn(long start, long time) {
        return time >= start && time < start + pane;
    }

    /** The first window that holds the time. */
    long firstWith(long time) {
        return lastWith(time - size) + slide;
    }

    long lastWith(long time) {
        return time - Math.floorMod(time, slide);
    }
}
