package dq.stream.window;

import dq.result.Window;

/** What the next window is waiting for before it can close, or {@link Due} if it can close now. */
public sealed interface WindowReadiness {
    /** There is no next window until a record arrives. */
    record NoWindow() implements WindowReadiness {}

    record Clock(Window window, long millisLeft) implements WindowReadiness {}

    /** The topics' end offsets have not been fetched since the window's deadline. */
    record Ends(Window window) implements WindowReadiness {}

    record Reading(Window window, String source, int partition) implements WindowReadiness {}

    /** The pipeline's consumer group has yet to commit {@code lag} offsets of the window. */
    record Group(Window window, long lag) implements WindowReadiness {}

    /**
     * The window can close.
     *
     * @param reach under {@code wait-for}, the time up to which it sees target records, or {@link #WHOLE}
     */
    record Due(Window window, long reach) implements WindowReadiness {
        /** The reach of a window that sees the whole backlog. Adding a duration to it cannot overflow. */
        public static final long WHOLE = Long.MAX_VALUE / 2;
    }
}
