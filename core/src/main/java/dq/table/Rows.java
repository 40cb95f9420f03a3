package dq.table;

import dq.Address;
import dq.value.StoredType;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the rows of one table or file, from one thread. Adding waits while the engine is behind. */
public interface Rows {
    /** A column with its type in the table's schema, which decides how it is compared. */
    record Column(String name, StoredType type) implements Serializable {}

    /**
     * Names the columns, before any row is added.
     *
     * @return the places, ascending, of those that the job needs
     */
    List<Integer> declare(List<Column> columns);

    /**
     * Adds a row, with a value for each needed column. A value is null, a {@code String}, {@code Boolean} or
     * {@code Number}, bytes, a {@code java.time} value, {@link dq.decode.JsonText}, or a {@code Collection} or
     * {@code Map} of values; any other stands for its {@code toString}. The array may be used again.
     */
    void add(@Nullable Object[] values);

    /** Adds a JSON object, with the columns that only a rule that names them sees, such as {@code _id}. */
    void addJson(String object, Map<String, String> onRequest);

    void addMalformed(String text, String cause);

    /**
     * Adds the Parquet, ORC or Avro files in a folder.
     *
     * @param format as the {@code format} key spells it
     * @param columns the table's; a file's column is taken by its name, or as {@code _col0} by its place, or left out
     * @param partition the columns that all their rows share; an empty text is null
     */
    void addFiles(Address folder, String format, List<String> columns, Map<String, String> partition);

    /** Adds one file's rows, under the columns that were declared. It may be sent to another machine. */
    interface Share extends Serializable {
        void read(Rows rows) throws IOException;
    }

    /** Adds the rows of a file of that many bytes, now or in a worker. */
    void addShare(long bytes, Share share) throws IOException;

    /** Reads one file, which is already unpacked if it was gzip or zstd. */
    interface Decoder extends Serializable {
        void read(String name, InputStream bytes, Rows rows) throws IOException;
    }

    /** Likewise for a format that only the caller knows. */
    void addFiles(Address folder, Decoder decoder, Map<String, String> partition);

    /**
     * The partitions that may hold a row which the source's {@code where} keeps. A key whose values are strings is then
     * a string, as if {@code types} declared it.
     */
    <T> List<T> prune(List<String> keys, List<T> partitions, Function<T, List<@Nullable Object>> values);

    /** Says how many rows will come, for the progress bar. */
    void expect(long rows);

    void warn(String message);
}
