package dq.stream.window;

import dq.job.StreamConfig;
import dq.result.Window;

/** Where windows lie. All in milliseconds; a window is known by its start. */
public record WindowAssigner(long size, long slide, long pane, long grace) {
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

    public long paneOf(long time) {
        return time - Math.floorMod(time, pane);
    }

    /** Whether the pane with that start holds the time. Asked for each record, since it spares a division. */
    public boolean isIn(long start, long time) {
        return time >= start && time < start + pane;
    }

    /** The first window that holds the time. */
    public long firstWith(long time) {
        return lastWith(time - size) + slide;
    }

    public long lastWith(long time) {
        return time - Math.floorMod(time, slide);
    }
}
