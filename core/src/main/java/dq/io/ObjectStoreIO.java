package dq.io;

import java.io.IOException;
import java.util.List;

/**
 * Read access to an object store, where each request takes long and many can run at once. Every read is of the version
 * that its entry describes, and fails if the object has been replaced since.
 */
public interface ObjectStoreIO extends FileIO {
    /** Returns a range of the object's bytes. Any thread may call this. */
    byte[] read(Entry file, long offset, int length) throws IOException;

    /** Says that these files will be opened in this order, so that their first bytes can be fetched ahead. */
    void expect(List<Entry> files);
}
