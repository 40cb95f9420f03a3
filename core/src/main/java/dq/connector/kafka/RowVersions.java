package dq.connector.kafka;

import dq.RunException;
import dq.ScratchFolder;
import dq.engine.Row;
import dq.engine.duckdb.DuckDb;
import dq.format.debezium.UnavailableValues;
import dq.value.MalformedRecordException;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a change event the values that Debezium left out, from the previous row with its key. No key can be known to
 * need that until later, so every row goes to a temporary file, and the incomplete ones are written last. Not
 * thread-safe.
 */
final class RowVersions implements AutoCloseable {
    /** Stands for the place of a record that has no row. */
    static final long NO_ROW = -1;

    private final Path file;
    private final DataOutputStream out;
    private long size;
    private boolean anyLacking;
    private @Nullable String previousKey;
    private byte @Nullable [] previous;

    RowVersions(ScratchFolder scratch) {
        file = scratch.newPath("rows");
        try {
            out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16));
        } catch (IOException e) {
            throw KeyLog.failure(file, e);
        }
    }

    /** Returns whether the record's row must wait for {@link #writeFilled}. */
    static boolean lacksValues(DecodedRecord record) {
        return record.change() != null && record.change().lacksValues();
    }

    /** Keeps a record's row, and returns its place for the {@link KeyLog}. */
    long add(DecodedRecord record) {
        byte[] row = record.row();
        byte[] stored = record.stored();
        if (row == null || stored == null) {
            return NO_ROW;
        }
        // Only a row that is written later needs the metadata columns in front of it.
        int prefix = lacksValues(record) ? stored.length - row.length : 0;
        anyLacking |= lacksValues(record);
        try {
            out.writeInt(prefix);
            out.writeInt(row.length);
            out.write(stored, 0, prefix);
            out.write(row);
        } catch (IOException e) {
            throw KeyLog.failure(file, e);
        }
        long place = size;
        size += 2L * Integer.BYTES + prefix + row.length;
        return place;
    }

    /** Writes the incomplete rows. A value stays the placeholder if no earlier row of its key has it. */
    void writeFilled(String log, DuckDb database, KafkaSource.Receiver receiver) {
        close();
        if (!anyLacking) {
            return;
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            database.query("""
                    SELECT key, version, lacking, id, stamp FROM %1$s WHERE key IN (SELECT key FROM %1$s WHERE lacking)
                    ORDER BY key, min(stamp) OVER (PARTITION BY key, part), id""".formatted(log), entry -> replay(entry, in, receiver));
        } catch (IOException e) {
            throw RunException.of("read the temporary file " + file, e);
        }
    }

    private void replay(Row entry, RandomAccessFile in, KafkaSource.Receiver receiver) {
        byte[] earlier = Objects.equals(entry.text(0), previousKey) ? previous : null;
        previousKey = entry.text(0);
        previous = null;
        if (entry.count(1) == NO_ROW) {
            return;
        }
        try {
            in.seek(entry.count(1));
            byte[] prefix = new byte[in.readInt()];
            byte[] row = new byte[in.readInt()];
            in.readFully(prefix);
            in.readFully(row);
            previous = entry.flag(2) && earlier != null ? UnavailableValues.fill(row, earlier) : row;
            if (entry.flag(2)) {
                byte[] stored = ByteBuffer.allocate(prefix.length + previous.length)
                        .put(prefix)
                        .put(previous)
                        .array();
                receiver.accept(entry.count(3), entry.count(4), stored, 0, stored.length);
            }
        } catch (IOException e) {
            throw RunException.of("read the temporary file " + file, e);
        } catch (MalformedRecordException e) {
            throw new IllegalStateException("dq wrote these rows itself", e);
        }
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw KeyLog.failure(file, e);
        }
    }
}
