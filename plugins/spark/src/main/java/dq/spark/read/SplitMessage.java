package dq.spark.read;

import dq.load.MalformedRecord;
import dq.load.ReadSummary;
import java.io.Serializable;
import java.util.List;

/** What an executor makes of one split: its malformed records, its rows, and last its summary. Ids count as if the split were the whole source. */
public sealed interface SplitMessage extends Serializable
        permits SplitMessage.Summary, SplitMessage.Malformed, EncodedRowBatch {
    /** The split's number. */
    int slice();

    record Malformed(int slice, MalformedRecord record) implements SplitMessage {}

    /** Tells two readings of a split apart. The checksum is of its rows. */
    record Fingerprint(long rows, long malformed, long checksum) implements Serializable {}

    /**
     * All that the read found besides its rows.
     *
     * @param cells the columns of its table, in the order that a row of its blocks has them
     */
    record Summary(int slice, ReadSummary read, List<String> cells, List<String> warnings, Fingerprint fingerprint)
            implements SplitMessage {}
}
