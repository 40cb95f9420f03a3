package dq.stream.window;

import dq.job.StreamConfig;
import dq.result.Window;

/** Maps times to windows and panes. All values are milliseconds, and a window is identified by its start. */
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
