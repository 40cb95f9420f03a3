package dq.connector.kafka;

import dq.RunException;
import dq.ScratchFolder;
import dq.engine.duckdb.DuckDb;
import dq.format.debezium.ChangeEvent;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists a topic's records with their keys in a temporary file, so that DuckDB can group them. Not thread-safe. */
final class KeyLog implements AutoCloseable {
    /** The number of the table for a record that names none. */
    static final int NO_TABLE = 0;

    private static final int MAX_KEY_LENGTH = 24;

    private final Path file;
    private final Writer out;
    private final MessageDigest digest;
    private final Map<String, Integer> tables = new HashMap<>(Map.of("", NO_TABLE));

    KeyLog(ScratchFolder scratch) {
        file = scratch.newPath("keys");
        try {
            out = Files.newBufferedWriter(file);
            digest = MessageDigest.getInstance("SHA-256");
        } catch (IOException e) {
            throw failure(file, e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Adds a record. {@code version} is where {@link RowVersions} keeps its row. */
    void add(long id, long time, byte @Nullable [] key, @Nullable ChangeEvent change, long version) {
        // The prefix letters distinguish an empty key, a digest and a missing key.
        String text = key == null
                ? "n" + id
                : key.length > MAX_KEY_LENGTH
                        ? "d" + Base64.getEncoder().encodeToString(digest.digest(key))
                        : "k" + Base64.getEncoder().encodeToString(key);
        String event = change == null
                ? NO_TABLE + "\t" + ChangeEvent.NO_POSITION + "\tfalse"
                : numberOf(change.table()) + "\t" + change.position() + "\t" + change.lacksValues();
        try {
            out.write(id + "\t" + TopicIds.partition(id) + "\t" + time + "\t" + text + "\t" + version + "\t" + event
                    + "\n");
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Returns the number that stands for a table in the column {@code origin}. */
    int numberOf(String table) {
        return tables.computeIfAbsent(table, first -> tables.size());
    }

    /** Ends the log, and returns the SQL that reads it. */
    String relation(DuckDb database) {
        close();
        return """
                read_csv(%s, columns = {id: 'BIGINT', part: 'INTEGER', stamp: 'BIGINT', key: 'VARCHAR',
                    version: 'BIGINT', origin: 'INTEGER', place: 'BIGINT', lacking: 'BOOLEAN'},
                  auto_detect = false, header = false, delim = '\\t', quote = '', escape = '', hive_partitioning = false)""".formatted(database.file(file));
    }

    static RunException failure(Path file, IOException cause) {
        return RunException.of("write the temporary file " + file + " (TMPDIR names another folder)", cause);
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw failure(file, e);
        }
    }
}
