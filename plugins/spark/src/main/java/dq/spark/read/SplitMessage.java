package dq.spark.read;

import dq.load.MalformedRecord;
import dq.load.ReadSummary;
import java.io.Serializable;
import java.util.List;

/**
 * One item of the output that an executor produces for a split: first its malformed records, then its rows, and last
 * its summary. Record ids are numbered as if the split were the whole source.
 */
public sealed interface SplitMessage extends Serializable
        permits SplitMessage.Summary, SplitMessage.Malformed, EncodedRowBatch {
    /** Returns the split's number. */
    int slice();

    record Malformed(int slice, MalformedRecord record) implements SplitMessage {}

    /** Row counts and a checksum of the rows, used to detect that a split changed between two reads. */
    record Fingerprint(long rows, long malformed, long checksum) implements Serializable {}

    /**
     * Everything that reading a split found apart from its rows.
     *
     * @param cells the column names, in the order that the cells have in an encoded row
     */
    record Summary(int slice, ReadSummary read, List<String> cells, List<String> warnings, Fingerprint fingerprint)
            implements SplitMessage {}
}
