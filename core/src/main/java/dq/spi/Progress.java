package dq.spi;

/** A listener for how far each source has been read. It is called often, from several threads, and must not block. */
public interface Progress {
    Progress NONE = (source, done, total) -> {};

    /** Reports progress in bytes or offsets. The total is 0 if it is unknown. */
    void advance(String source, long done, long total);
}
