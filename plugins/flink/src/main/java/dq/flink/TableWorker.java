package dq.flink;

import dq.io.Address;
import dq.pipeline.Closer;
import dq.pipeline.RecordOutput;
import dq.pipeline.SourcePosition;
import dq.pipeline.TableOutput;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A worker that writes a table's data files, which the single {@link TableCommitter} then commits. It is not
 * thread-safe. Calls block, and fail with a {@link RunException}.
 */
public final class TableWorker implements AutoCloseable {
    /** Data files that are not committed yet, and the offset ranges that they were written from. */
    public static final class PendingFiles implements Serializable {
        final List<String> files;
        final List<PartitionProcessor.OffsetSpan> stretches;

        PendingFiles(List<String> files, List<PartitionProcessor.OffsetSpan> stretches) {
            this.files = files;
            this.stretches = stretches;
        }
    }

    private final TransformSpec spec;
    private final TransactionMarkers markers;
    private final TableOutput table;
    private final SourcePosition.Offsets stored;
    private final @Nullable RecordOutput deadLetters;
    private final Map<Integer, PartitionProcessor> processors = new HashMap<>();
    private final Closer closer = new Closer();

    public TableWorker(TransformSpec spec) {
        this.spec = spec;
        markers = new TransactionMarkers(spec);
        table = spec.openTable();
        closer.add(table::close);
        stored = spec.storedIn(table);
        Address dead = spec.transform().deadLetters();
        deadLetters = dead == null ? null : RecordOutput.open(dead, spec.pipelineContext());
        if (deadLetters != null) {
            closer.add(deadLetters::close);
        }
    }

    /** Takes over a partition without waiting for its first record, which may never come. */
    public void adopt(int partition) {
        processors.computeIfAbsent(partition, this::open);
    }

    public void write(ConsumerRecord<byte[], byte[]> record) {
        processors.computeIfAbsent(record.partition(), this::open).pass(record);
    }

    private PartitionProcessor open(int partition) {
        return new PartitionProcessor(spec, partition, stored, table, deadLetters);
    }

    /** Finishes the files written since the last call and returns them, or empty if no offset has advanced. */
    public Optional<PendingFiles> handOver() {
        if (deadLetters != null) {
            deadLetters.sync();
        }
        markers.pass(processors.values());
        List<PartitionProcessor.OffsetSpan> stretches = processors.values().stream()
                .flatMap(processor -> processor.takeSpan().stream())
                .toList();
        return stretches.isEmpty() ? Optional.empty() : Optional.of(new PendingFiles(table.handOver(), stretches));
    }

    @Override
    public void close() {
        closer.close();
    }
}
