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
 * An immutable summary of everything that one read found besides its rows. {@link SourceLoader#merge} combines the
 * summaries of several reads, such as those of a window's panes or of Spark's executors.
 *
 * @param events the file boundaries and headers that the read saw, in order
 * @param schema null unless a header or a schema named the columns
 * @param ownIds whether the records had their own ids, instead of being numbered from 1
 * @param read the number of rows written, including any that a later row with the same key has replaced
 * @param notJson how many of the malformed records were text but not a JSON object
 * @param deleteRows how many of the rows stand for a delete; the result counts them as tombstones
 * @param firstMalformed the first few malformed records, for display
 * @param countedWarnings for each warning pattern, the number of records that it applies to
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
        long deleteRows,
        List<MalformedRecord> firstMalformed,
        Map<String, OffsetRange> offsets,
        Map<String, Long> countedWarnings,
        List<String> sampleWarnings)
        implements Serializable {
    /**
     * Indicates that the source declares its columns.
     *
     * @param flat whether they come from a text header, which applies even if there is no row
     * @param advice text to append to a message about a missing column
     */
    public record Schema(boolean flat, String advice) implements Serializable {}

    /** A file boundary or a header. A merge replays these in order, so that columns line up as in a single read. */
    public sealed interface SchemaEvent extends Serializable {
        record File(FileInfo file) implements SchemaEvent {}

        record Header(List<String> names) implements SchemaEvent {}
    }

    public SourceResult.Counts counts() {
        return new SourceResult.Counts(read - deleteRows, malformed, tombstones + deleteRows, 0);
    }
}
