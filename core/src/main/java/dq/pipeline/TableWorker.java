package dq.pipeline;

import dq.Address;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A worker that writes a table's files and leaves their commit to the one {@link TableCommitter}. For one thread; calls
 * block, and fail with a {@link RunException}.
 */
public final class TableWorker implements AutoCloseable {
    /** Files that are not yet part of the table, and the input that they stand for. */
    public static final class Parcel implements Serializable {
        final List<String> files;
        final List<Lane.Stretch> stretches;

        Parcel(List<String> files, List<Lane.Stretch> stretches) {
            this.files = files;
            this.stretches = stretches;
        }
    }

    private final Plan plan;
    private final Markers markers;
    private final TableOutput table;
    private final Bookmark.Offsets stored;
    private final @Nullable Output deadLetters;
    private final Map<Integer, Lane> lanes = new HashMap<>();
    private final Closer closer = new Closer();

    public TableWorker(Plan plan) {
        this.plan = plan;
        markers = new Markers(plan);
        table = plan.openTable();
        closer.add(table::close);
        stored = plan.storedIn(table);
        Address dead = plan.transform().deadLetters();
        deadLetters = dead == null ? null : Output.open(dead, plan.channels());
        if (deadLetters != null) {
            closer.add(deadLetters::close);
        }
    }

    /** Takes a partition over before its first record, which may never come. */
    public void adopt(int partition) {
        lanes.computeIfAbsent(partition, this::open);
    }

    public void write(ConsumerRecord<byte[], byte[]> record) {
        lanes.computeIfAbsent(record.partition(), this::open).pass(record);
    }

    private Lane open(int partition) {
        return new Lane(plan, partition, stored, table, deadLetters);
    }

    /** Ends the files of the records since the last call, if there were any. */
    public Optional<Parcel> handOver() {
        if (deadLetters != null) {
            deadLetters.sync();
        }
        markers.pass(lanes.values());
        List<Lane.Stretch> stretches =
                lanes.values().stream().flatMap(lane -> lane.cut().stream()).toList();
        return stretches.isEmpty() ? Optional.empty() : Optional.of(new Parcel(table.handOver(), stretches));
    }

    @Override
    public void close() {
        closer.close();
    }
}
