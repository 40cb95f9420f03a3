package dq.stream.window;

import dq.result.Window;

/** What stands between the next window and its closing. */
public sealed interface WindowReadiness {
    /** There is no next window until a record comes. */
    record NoWindow() implements WindowReadiness {}

    record Clock(Window window, long millisLeft) implements WindowReadiness {}

    /** The topics' ends have not been sampled since the deadline. */
    record Ends(Window window) implements WindowReadiness {}

    record Reading(Window window, String source, int partition) implements WindowReadiness {}

    /** The pipeline has not committed past that many offsets of the window. */
    record Group(Window window, long lag) implements WindowReadiness {}

    record Due(Window window) implements WindowReadiness {}
}
