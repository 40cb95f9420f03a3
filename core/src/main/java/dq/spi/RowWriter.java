package dq.spi;

import dq.ScratchFolder;
import dq.engine.duckdb.DuckDb;
import dq.result.OffsetRange;
import dq.value.ColumnType;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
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
     * Declares the typed columns of the rows that follow.
     *
     * @return the indexes of the columns that the job needs, in ascending order
     */
    List<Integer> declare(List<StoredColumn> columns);

    /**
     * Adds a row, with a value for each needed column. A value is null, a {@code String}, {@code Boolean} or {@code
     * Number}, bytes, a {@code java.time} value, {@link JsonText}, or a {@code Collection} or {@code Map} of values.
     * Any other object is converted with {@code toString}. The caller may reuse the array.
     */
    void row(@Nullable Object[] values);

    /**
     * Declares the columns of a flat text format, such as CSV.
     *
     * @param advice text to append to the error message when a rule names a column that the header lacks
     * @return the indexes of the columns that the job needs, in ascending order
     */
    List<Integer> header(List<String> names, String advice);

    /**
     * Adds a row that has a text or null for every column of the header.
     *
     * @param asWritten the cells exactly as they are in the file, for showing the row as a bad record
     */
    void cells(@Nullable String[] values, @Nullable String[] asWritten);

    /** Takes rows whose cells are ranges of UTF-8 bytes, which saves making a string of each. */
    interface PlainCells {
        /**
         * Adds a row, in place of {@link #verbatim} and {@link #cells}.
         *
         * @param line has {@link dq.io.Bytes#SLACK} spare bytes after its length
         * @param offset where the line starts in its file
         * @param starts where each cell starts, or -1 for null
         */
        void add(byte[] line, int length, long offset, int[] starts, int[] ends);
    }

    /**
     * Returns the means to add plain rows under the current header, if this writer has any.
     *
     * @param file the local file in which the lines stand byte for byte, so that they need not be copied
     * @param split finds the cells of such a line again
     */
    default Optional<PlainCells> plainCellsIn(Optional<Path> file, Function<byte[], @Nullable String[]> split)
            throws IOException {
        return Optional.empty();
    }

    /** Adds a record that should be a JSON object in UTF-8. Anything else counts as malformed. */
    void json(byte[] bytes, int start, int end);

    /** Takes records as {@link #json} does, each with the offset of its first byte in its file. */
    interface FileRecords {
        void add(byte[] bytes, int start, int end, long offset);
    }

    /** Returns the means to add JSON records that stand in the local file byte for byte, and so need not be copied. */
    default FileRecords jsonIn(Optional<Path> file) throws IOException {
        return (bytes, start, end, offset) -> json(bytes, start, end);
    }

    /**
     * Adds all rows of a Parquet file, which the engine reads itself. The file must last until the load ends.
     *
     * @param fetch is told the names of the needed columns before they are read. Until then, the footer is enough
     */
    void parquet(Path file, Consumer<Set<String>> fetch) throws IOException;

    /** Adds a record that cannot be read. It is counted, and kept as a bad record with that cause. */
    void malformed(String text, String cause);

    /** Adds a tombstone, which is a record that deletes its key and has no row. */
    void tombstone();

    /** Counts the next row as a tombstone. It stands for a delete, and only the measures that ask for it see it. */
    void beginDelete();

    /**
     * Offers the bytes that the next record, or a header or footer, takes up in a text file, with their line end. Only
     * {@code dq filter} asks for them, to write them out again.
     */
    default void verbatim(Supplier<byte[]> bytes) {}

    /** Gives a stored type to a top-level column of JSON records, which have no schema to declare it. */
    void storeAs(String column, StoredType type);

    /** Declares the file that the following records come from. Record numbers start again at 1. */
    void beginFile(FileInfo file);

    /**
     * Sets the id and timestamp of the next record, instead of numbering it. {@link DataSource#positions} turns the id
     * back into a position.
     *
     * @param timestamp in epoch milliseconds, or -1 if there is none
     */
    void identify(long id, long timestamp);

    /** Sets the values of the {@link DataSource#metadataColumns} for the following records. */
    void metadata(List<@Nullable String> values);

    /** Makes comparisons and queries treat a declared column as if the rule file had given it this type. */
    void assumeType(String column, ColumnType type);

    /** Records which offsets of a topic's partition were read, so that the result can report them. */
    void offsets(String partition, OffsetRange range);

    /** Keeps only the rows whose ids this DuckDB query returns. The dropped rows still count as read. */
    void keepOnly(String idQuery);

    /** Registers a check to run after the engine has loaded the rows. The engine reads Parquet files only then. */
    void afterLoad(Runnable check);

    /** Adds a warning to the result. The warning names the source, and the current file if there are several. */
    void warn(String message);

    /** Counts one more record for a warning. The sum over all splits, such as "3 records", replaces the {@code %s}. */
    void countForWarning(String pattern);

    /** Adds warnings based on a source's first values. Only those of the first split that has any are reported. */
    void warnOfSample(List<String> messages);

    /** Updates the progress bar. The reader chooses the unit, and the total is 0 if it is unknown. */
    void progress(long done, long total);

    /** Returns a folder for temporary files, which last until the source is loaded. */
    ScratchFolder scratch();

    /** Returns the DuckDB database that loads the rows. A reader may run its own queries on it. */
    DuckDb database();
}
