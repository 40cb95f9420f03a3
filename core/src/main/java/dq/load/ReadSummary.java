package dq.load;

import dq.load.schema.FieldSnapshot;
import dq.result.OffsetRange;
import dq.result.SourceResult;
import dq.spi.FileInfo;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that one read found besides its rows. It never changes. The summaries of several reads, such as those of a
 * window's panes or of Spark's executors, add up through {@link SourceLoader#merge}.
 *
 * @param events the files and headers that were met, in order
 * @param schema null unless a header or a schema named the columns
 * @param ownIds whether the records had ids of their own, and were not numbered from 1
 * @param read the rows that were written, including any that a later row of the same key has replaced
 * @param notJson how many of the malformed records were text, but no JSON object
 * @param firstMalformed the few malformed records that people are shown
 * @param countedWarnings for each pattern of a warning, how many records it is about
 */
public record ReadSummary(
        List<SchemaEvent> events,
        FieldSnapshot fields,
        @Nullable Schema schema,
        boolean ownIds,
        long read,
        long malformed,
        long notJson,
        long tombstones,
        List<MalformedRecord> firstMalformed,
        Map<String, OffsetRange> offsets,
        Map<String, Long> countedWarnings,
        List<String> sampleWarnings)
        implements Serializable {
    /**
     * That the source names its columns.
     *
     * @param flat whether it does so by a header, which holds even if there is no row
     * @param advice what to add to a message about a missing column
     */
    public record Schema(boolean flat, String advice) implements Serializable {}

    /** A file boundary or a header. A merge replays these in order, so that columns line up as in a single read. */
    public sealed interface SchemaEvent extends Serializable {
        record File(FileInfo file) implements SchemaEvent {}

        record Header(List<String> names) implements SchemaEvent {}
    }

    public SourceResult.Counts counts() {
        return new SourceResult.Counts(read, malformed, tombstones, 0);
    }
}
