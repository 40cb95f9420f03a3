package dq.kafka;

/** How far a topic or log is read: up to its end at present, or without ever stopping. */
public enum ReadLimit {
    PRESENT_END,
    FOR_EVER
}
