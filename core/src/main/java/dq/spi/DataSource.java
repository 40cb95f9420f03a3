package dq.spi;

import dq.engine.Projection;
import dq.result.Positions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A source whose keys have been read. It is immutable, and may be read any number of times. */
public interface DataSource {
    /**
     * Plans one read of the source up to its present end. This may ask a server for names, sizes and offsets, but it
     * reads no record. The splits are in the order of their rows.
     *
     * @throws dq.RunException if the source cannot be reached; the message names its address and no password
     */
    List<Split> splits(ScanRequest request);

    /**
     * The columns that are no part of a record, such as its Kafka key, among those that the rules name. Their values
     * are given to {@link RowWriter#metadata} in this order.
     */
    default List<StoredColumn> metadataColumns(Projection columns) {
        return List.of();
    }

    /** The header that the keys alone settle, if any. A window without records has no other way to know its columns. */
    default List<String> fixedHeader() {
        return List.of();
    }

    /** Whether each record has a timestamp of its own, as in Kafka. */
    default boolean hasTimestamps() {
        return false;
    }

    /** Names a row's position from its id, unless rows are simply numbered within their file or table. */
    default Optional<Positions> positions() {
        return Optional.empty();
    }

    /** A text that changes whenever the content does, so that a stream can keep a source loaded. Empty if unknown. */
    default String version() {
        return "";
    }

    /** A source that one reader reads from start to end, such as a query's answer. */
    interface Unsplit extends DataSource {
        /** Writes every row. It blocks, and may run on another machine than the one that planned the read. */
        void read(ScanRequest request, RowWriter rows) throws IOException;

        @Override
        default List<Split> splits(ScanRequest request) {
            return List.of((later, rows) -> ((Unsplit) later.source()).read(later, rows));
        }
    }
}
