package dq.flink;

import dq.pipeline.PipelineRecord;
import dq.pipeline.RecordOutput;
import dq.pipeline.SourcePosition;
import dq.pipeline.transform.RecordProcessor;
import dq.pipeline.transform.TransformCounts;
import java.io.Serializable;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Processes one Kafka partition in a worker, and tracks its offset and this run's counts. Not thread-safe. */
final class PartitionProcessor {
    final int partition;

    private final TransformSpec spec;
    private final TransformCounts transformCounts;
    private final RecordProcessor processor;
    private long committed;
    private long next;

    PartitionProcessor(
            TransformSpec spec,
            int partition,
            SourcePosition.Offsets stored,
            RecordOutput output,
            @Nullable RecordOutput deadLetters) {
        this.spec = spec;
        this.partition = partition;
        transformCounts = TransformCounts.of(spec.run(), stored.notes().getOrDefault(partition, ""));
        processor = new RecordProcessor(
                spec.transform(),
                output,
                deadLetters,
                transformCounts,
                spec.pipelineContext().warnings());
        committed = stored.next().getOrDefault(partition, 0L);
        next = committed;
    }

    /**
     * A range of a partition's offsets that a worker has processed.
     *
     * @param note this run's counts for the partition, up to the end of the range
     */
    record OffsetSpan(int partition, long start, long endExclusive, String note) implements Serializable {}

    /** Processes a record, unless it has already been processed or committed. */
    void pass(ConsumerRecord<byte[], byte[]> record) {
        if (record.offset() >= next) {
            processor.pass(PipelineRecord.of(record));
            next = record.offset() + 1;
        }
    }

    /** Returns the next offset to process. */
    long position() {
        return Math.max(next, spec.starts().getOrDefault(partition, 0L));
    }

    /** Advances to the offset. There must be no record between the current position and that offset. */
    void skipTo(long offset) {
        next = offset;
    }

    /** Returns an empty range at the current position. Call it only right after {@link #takeSpan}, so its counts match. */
    OffsetSpan emptySpan() {
        return new OffsetSpan(partition, position(), position(), transformCounts.note(spec.run()));
    }

    /** Returns the range processed since the last call. The caller must commit it or discard this processor. */
    Optional<OffsetSpan> takeSpan() {
        if (next == committed) {
            return Optional.empty();
        }
        OffsetSpan offsetSpan = new OffsetSpan(partition, committed, next, transformCounts.note(spec.run()));
        committed = next;
        return Optional.of(offsetSpan);
    }
}
