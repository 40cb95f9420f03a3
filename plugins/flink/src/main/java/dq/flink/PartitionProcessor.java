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

/** One partition in a worker: how far it has come, and this run's counts of it. For one thread. */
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
     * A stretch of a partition that a worker has been through.
     *
     * @param note the run's counts of the partition up to its end
     */
    record OffsetSpan(int partition, long start, long endExclusive, String note) implements Serializable {}

    /** Skips a record that has been committed before. */
    void pass(ConsumerRecord<byte[], byte[]> record) {
        if (record.offset() >= next) {
            processor.pass(PipelineRecord.of(record));
            next = record.offset() + 1;
        }
    }

    /** The next offset that it needs. */
    long position() {
        return Math.max(next, spec.starts().getOrDefault(partition, 0L));
    }

    /** There must be no record between its position and that offset. */
    void skipTo(long offset) {
        next = offset;
    }

    /** The empty stretch at the last cut. Only straight after one, since it has the counts so far. */
    OffsetSpan standstill() {
        return new OffsetSpan(partition, position(), position(), transformCounts.note(spec.run()));
    }

    /** What has passed since the last call. The caller commits it, or gives up the lane. */
    Optional<OffsetSpan> cut() {
        if (next == committed) {
            return Optional.empty();
        }
        OffsetSpan stretch = new OffsetSpan(partition, committed, next, transformCounts.note(spec.run()));
        committed = next;
        return Optional.of(stretch);
    }
}
