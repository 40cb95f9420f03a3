package dq.kafka;

/** How far a topic is read. */
public enum ReadLimit {
    PRESENT_END,
    FOR_EVER
}
