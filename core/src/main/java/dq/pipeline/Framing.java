package dq.pipeline;

/** How a transform's input is split into records. */
public enum Framing {
    /** JSON lines, the elements of a JSON array, or objects that each span several lines. */
    JSON,
    /** Each line is a record. */
    TEXT
}
