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

    record Due(Window window) implements WindowReadiness {}
}
