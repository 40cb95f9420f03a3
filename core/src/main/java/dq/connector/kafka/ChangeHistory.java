package dq.connector.kafka;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dq.engine.ChangeColumns;
import dq.format.debezium.ChangeEvent;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Remembers what a change topic's earlier records mean for the next one. Not thread-safe. */
final class ChangeHistory {
    /** A tombstone follows its delete closely, so only this many deleted keys are remembered. */
    private static final int MAX_DELETES = 10_000;

    private static final class Partition {
        final Set<String> columns = new HashSet<>();

        @Nullable
        String known;
    }

    private final Map<Integer, Partition> partitions = new HashMap<>();
    private final Set<ByteBuffer> deleted = new LinkedHashSet<>();

    /** Notes a record, and returns whether it is the tombstone that follows a delete of its key. */
    boolean add(ConsumerRecord<byte[], byte[]> record, ChangeEvent change) {
        Map<String, ?> row = change.row();
        if (row != null && change.fixedColumns()) {
            Partition partition = partitions.computeIfAbsent(record.partition(), first -> new Partition());
            if (partition.columns.addAll(row.keySet())) {
                partition.known =
                        partition.columns.stream().map(ChangeColumns::entry).collect(joining());
            }
        }
        ByteBuffer key = ByteBuffer.wrap(requireNonNullElse(record.key(), new byte[0]));
        boolean followsDelete = deleted.remove(key);
        if (change.effect() == ChangeEvent.Effect.DELETES && record.value() != null) {
            deleted.add(key);
        }
        if (deleted.size() > MAX_DELETES) {
            deleted.remove(deleted.iterator().next());
        }
        return followsDelete && record.value() == null;
    }

    /** Returns the value of {@link ChangeColumns#KNOWN} for the partition's last record. */
    @Nullable
    String knownColumns(int partition) {
        return partitions.computeIfAbsent(partition, first -> new Partition()).known;
    }
}
