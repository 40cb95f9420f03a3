package dq.spi;

/** Hears how far each source has been read. Called often, from several threads; it must not block. */
public interface Progress {
    Progress NONE = (source, done, total) -> {};

    /** Bytes or offsets; the total is 0 where it is not known. */
    void advance(String source, long done, long total);
}
