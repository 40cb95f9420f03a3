package dq.connector.kafka;

import static java.util.stream.Collectors.joining;

import dq.RunException;
import dq.ScratchFolder;
import dq.engine.duckdb.DuckDb;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the last record of each Kafka key. The keys are written to disk, and DuckDB groups them. Not thread-safe. */
final class LatestKeys implements AutoCloseable {
    private static final int MAX_KEY_LENGTH = 24;

    private final Path file;
    private final Writer out;
    private final MessageDigest digest;

    /** The id and timestamp of the last truncate event in each partition. */
    private final Map<Integer, long[]> truncates = new TreeMap<>();

    LatestKeys(ScratchFolder scratch) {
        file = scratch.newPath("keys");
        try {
            out = Files.newBufferedWriter(file);
            digest = MessageDigest.getInstance("SHA-256");
        } catch (IOException e) {
            throw failure(e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Registers a record. Even a record without a row supersedes earlier ones with its key, if it has a key. */
    void add(long id, long time, byte @Nullable [] key) {
        // The prefix letters distinguish an empty key, a digest and a missing key.
        String text = key == null
                ? "n" + id
                : key.length > MAX_KEY_LENGTH
                        ? "d" + Base64.getEncoder().encodeToString(digest.digest(key))
                        : "k" + Base64.getEncoder().encodeToString(key);
        try {
            out.write(id + "\t" + TopicIds.partition(id) + "\t" + time + "\t" + text + "\n");
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void addTruncate(long id, long time) {
        truncates.put(TopicIds.partition(id), new long[] {id, time});
    }

    /**
     * Returns a query for the id of each key's last record. Within a partition, offsets give the order. Across
     * partitions, only timestamps do. That matters for a key that moved because partitions were added, and for applying
     * a truncate event to the other partitions.
     */
    String query(DuckDb database) {
        close();
        String afterTruncates = truncates.entrySet().stream()
                .map(truncate -> " AND CASE WHEN part = %s THEN id > %s ELSE stamp > %s END"
                        .formatted(truncate.getKey(), truncate.getValue()[0], truncate.getValue()[1]))
                .collect(joining());
        return """
                SELECT arg_max(last, stamp::HUGEINT * 65536 + part) FROM (
                  SELECT key, part, max(id) AS last, arg_max(stamp, id) AS stamp
                  FROM read_csv(%s, columns = {id: 'BIGINT', part: 'INTEGER', stamp: 'BIGINT', key: 'VARCHAR'},
                    auto_detect = false, header = false, delim = '\\t', quote = '', escape = '', hive_partitioning = false)
                  WHERE true%s GROUP BY key, part)
                GROUP BY key""".formatted(database.file(file), afterTruncates);
    }

    private RunException failure(IOException cause) {
        return RunException.of("write the temporary file " + file + " (TMPDIR names another folder)", cause);
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
