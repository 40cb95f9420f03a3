package dq.spi;

import dq.result.BadRecord;
import java.util.List;

/** Fetches the whole of a few records, so that the read of all of them can leave out the columns that are not in use. */
public interface RecordLookup {
    /** Returns the columns by which a record is found, which the first read must therefore include. */
    List<String> key();

    /**
     * Returns each record as a JSON object. One that has changed or gone since the first read stays as it is.
     *
     * @param records the records, with the columns of the first read as their content
     */
    List<String> fetch(List<BadRecord.Located> records);
}
