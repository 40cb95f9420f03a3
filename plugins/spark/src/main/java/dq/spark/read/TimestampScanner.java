package dq.spark.read;

import dq.UsageException;
import dq.connector.SourceConfig;
import dq.engine.Projection;
import dq.kafka.KafkaSettings;
import dq.result.OffsetRange;
import dq.result.Window;
import dq.run.RemoteTopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Follows a stream's topic on Spark. The broker gives each partition's end offset, and executors read timestamps. */
final class TimestampScanner implements RemoteTopicReader {
    /** The maximum number of offsets that one poll reads per core. */
    private static final long MAX_OFFSETS = 500_000;

    /** The pause after reaching the end of the topic. It is needed because each poll costs a Spark job. */
    private static final Duration REST = Duration.ofMillis(500);

    private final DistributedEngine workers;
    private final SourceConfig source;
    private final Projection columns;
    private final KafkaSettings kafka;
    private long rested = System.nanoTime();

    TimestampScanner(DistributedEngine workers, SourceConfig source, Projection columns, KafkaSettings kafka) {
        if (source.topic().time() != null) {
            throw new UsageException(
                    source.name() + " has a time key, but on Spark a stream is cut by Kafka timestamps;"
                            + " remove the key, or leave out --engine spark");
        }
        this.workers = workers;
        this.source = source;
        this.columns = columns;
        this.kafka = kafka;
    }

    @Override
    public Map<Integer, Long> poll(
            List<Cursor> cursors, Supplier<Map<Integer, Long>> askEnds, Window onTime, Receiver records) {
        if (cursors.isEmpty() || System.nanoTime() - rested < 0) {
            return Map.of();
        }
        Map<Integer, Long> ends = askEnds.get();
        long most = Math.max(1000, Math.min(MAX_OFFSETS, MAX_OFFSETS * workers.cores() / cursors.size()));
        List<TimestampScanTask> scans = new ArrayList<>();
        for (Cursor cursor : cursors) {
            long end = Math.min(ends.getOrDefault(cursor.partition(), 0L), cursor.next() + most);
            if (end > cursor.next()) {
                scans.add(new TimestampScanTask(
                        source,
                        columns,
                        kafka,
                        cursor.partition(),
                        new OffsetRange(cursor.next(), end),
                        new TimestampScanTask.Bounds(cursor.seen(), onTime.start(), onTime.endExclusive() - 1)));
            }
        }
        Map<Integer, Long> moved = new HashMap<>();
        for (TimestampScanTask.Found found : workers.run(scans)) {
            found.replay(records);
            moved.put(found.partition, found.next());
        }
        if (moved.entrySet().stream().allMatch(next -> next.getValue().equals(ends.get(next.getKey())))) {
            rested = System.nanoTime() + REST.toNanos();
        }
        return moved;
    }
}
