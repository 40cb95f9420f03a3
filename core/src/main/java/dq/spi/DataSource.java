package dq.spi;

import dq.engine.Projection;
import dq.result.Positions;
import dq.value.StoredColumn;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A configured source. It is immutable, and may be read any number of times. */
public interface DataSource {
    /**
     * Plans one read of the source up to its current end, and returns the splits in row order. This may ask a server
     * for names, sizes and offsets, but it reads no record.
     *
     * @throws dq.RunException if the source cannot be reached; the message has its address but no password
     */
    List<Split> splits(ScanRequest request);

    /**
     * Returns the columns that the rules name and that are not part of a record, such as the Kafka key. A reader passes
     * their values to {@link RowWriter#metadata} in this order.
     */
    default List<StoredColumn> metadataColumns(Projection columns) {
        return List.of();
    }

    /**
     * Returns the typed columns if a server can name them without a read, or else an empty list. Change events that are
     * compared with this source are decoded by them.
     */
    default List<StoredColumn> columns() {
        return List.of();
    }

    /** Asks the server for the columns of the table's primary key. The list is empty if the source has none. */
    default List<String> primaryKey() {
        return List.of();
    }

    /** Returns the means to fetch single records again, if the source has any. This may ask a server. */
    default Optional<RecordLookup> lookup() {
        return Optional.empty();
    }

    /** Returns the column names if the configuration fixes them. An empty window has no other way to know them. */
    default List<String> fixedHeader() {
        return List.of();
    }

    /** Returns whether each record has its own timestamp, as in Kafka. */
    default boolean hasTimestamps() {
        return false;
    }

    /** Returns the mapping from row ids to positions, or empty if rows are just numbered within their file or table. */
    default Optional<Positions> positions() {
        return Optional.empty();
    }

    /** Returns a text that changes with the content, or "" if unknown. A stream uses it to keep a source loaded. */
    default String version() {
        return "";
    }

    /** A source that a single reader reads from start to end, such as the result of a query. */
    interface Unsplit extends DataSource {
        /** Writes every row. This blocks, and may run on a different machine from the one that planned the read. */
        void read(ScanRequest request, RowWriter rows) throws IOException;

        @Override
        default List<Split> splits(ScanRequest request) {
            return List.of((later, rows) -> ((Unsplit) later.source()).read(later, rows));
        }
    }
}
