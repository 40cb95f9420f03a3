package dq.measure;

/** Says that a window's result depends on records further on in a stream's backlog than it was given. */
public final class LaterRowsNeeded extends RuntimeException {
    LaterRowsNeeded(String source) {
        super("later rows of " + source + " are needed");
    }
}
