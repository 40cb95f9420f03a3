package dq.spi;

import dq.ScratchFolder;
import dq.engine.duckdb.DuckDb;
import dq.result.OffsetRange;
import dq.value.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the records of one source from the thread that reads them. Every record ends as a row, as malformed, or as a
 * tombstone. A call may wait while the engine is behind.
 *
 * <p>Most readers need only {@link #declare} and {@link #row}:
 *
 * <pre>{@code
 * List<Integer> needed = rows.declare(List.of(new StoredColumn("id", NUMBER), new StoredColumn("name", TEXT)));
 * rows.row(needed.stream().map(place -> values[place]).toArray());
 * }</pre>
 */
public interface RowWriter {
    /**
     * Names the typed columns of the rows that follow.
     *
     * @return the places, ascending, of the columns that the job needs
     */
    List<Integer> declare(List<StoredColumn> columns);

    /**
     * Adds a row, with a value for each needed column. A value is null, a {@code String}, {@code Boolean} or
     * {@code Number}, bytes, a {@code java.time} value, {@link JsonText}, or a {@code Collection} or {@code Map} of
     * values. Any other stands for its {@code toString}. The array may be used again.
     */
    void row(@Nullable Object[] values);

    /**
     * Names the columns of a flat text format, such as CSV.
     *
     * @param advice what to add to a message about a column that is not among them
     * @return the places, ascending, of the columns that the job needs
     */
    List<Integer> header(List<String> names, String advice);

    /**
     * Adds a row with a text or null for every column of the header.
     *
     * @param asWritten the cells as the file has them, which is how a bad record shows them
     */
    void cells(@Nullable String[] values, @Nullable String[] asWritten);

    /** Adds a record that should be a JSON object in UTF-8. One that is not counts as malformed. */
    void json(byte[] bytes, int start, int end);

    /** Adds all the rows of a Parquet file, which the engine reads itself. The file must stay until the source is loaded. */
    void parquet(Path file) throws IOException;

    /** Adds a record that cannot be read. It is counted, and kept as a bad record with that cause. */
    void malformed(String text, String cause);

    /** Adds a record that deletes its key and has no row. */
    void tombstone();

    /** Says which file the following records are from. Their numbers start again at 1. */
    void beginFile(FileInfo file);

    /**
     * Gives the next record an id and a timestamp of its own, in place of its number. {@link DataSource#positions}
     * turns the id back into a position.
     *
     * @param timestamp in epoch milliseconds, or -1
     */
    void identify(long id, long timestamp);

    /** Gives the following records these values for the {@link DataSource#metadataColumns}. */
    void metadata(List<@Nullable String> values);

    /** Has a declared column compared and queried as if the rule file had declared that type. */
    void assumeType(String column, ColumnType type);

    /** Notes which offsets of a topic's partition were read, for the result. */
    void offsets(String partition, OffsetRange range);

    /** Leaves out every row whose id this DuckDB query does not give. Such rows still count as read. */
    void keepOnly(String idQuery);

    /** Has a check run once the engine has loaded the rows, which is when it reads Parquet files. */
    void afterLoad(Runnable check);

    /** Adds a warning to the result. It names the source, and the current file if that is one of several. */
    void warn(String message);

    /** Counts one more record for a warning. The count of all splits, such as "3 records", replaces the {@code %s}. */
    void countForWarning(String pattern);

    /** Adds warnings that rest on a source's first values. Of several splits, only the first that has any is heard. */
    void warnOfSample(List<String> messages);

    /** Moves the progress bar. The unit is the reader's own, and the total is 0 if it is unknown. */
    void progress(long done, long total);

    /** A folder for temporary files that last until the source is loaded. */
    ScratchFolder scratch();

    /** The DuckDB that loads the rows. A reader may run queries of its own on it. */
    DuckDb database();
}
