package dq.spi;

import java.io.IOException;
import java.io.Serializable;

/**
 * A part of a source that one reader reads, such as a file or a range of offsets. The embedded engine reads a source's
 * splits one after another. Spark sends each to an executor, which is why it must be serializable.
 */
public interface Split extends Serializable {
    /**
     * Writes the split's rows, and blocks until all are written.
     *
     * @param request the request that planned this split; on another machine, its source has been configured again
     */
    void read(ScanRequest request, RowWriter rows) throws IOException;

    /** Returns the approximate size in bytes, or 0 if it is unknown. On Spark, small splits share a task. */
    default long bytes() {
        return 0;
    }
}
