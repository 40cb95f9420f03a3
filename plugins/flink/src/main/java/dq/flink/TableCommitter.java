package dq.flink;

import dq.RunException;
import dq.pipeline.GroupOffsets;
import dq.pipeline.SourcePosition;
import dq.pipeline.TableOutput;
import java.util.Map;

/**
 * Commits the files of all {@link TableWorker}s, and their offsets, as one snapshot. It is not thread-safe. Calls
 * block, and fail with a {@link RunException}.
 */
public final class TableCommitter implements AutoCloseable {
    private final TransformSpec spec;
    private final TableOutput table;
    private final GroupOffsets group;
    private SourcePosition.Offsets committed;
    private SourcePosition.Offsets reached;

    public TableCommitter(TransformSpec spec) {
        this.spec = spec;
        group = spec.openGroup();
        table = spec.openTable();
        committed = spec.storedIn(table);
        reached = committed;
    }

    /** Returns whether the table has lost rows, as in a rollback, since {@link #committed} returned these offsets. */
    public boolean isBehind(Map<Integer, Long> earlier) {
        return earlier.entrySet().stream()
                .anyMatch(offset -> committed.next().getOrDefault(offset.getKey(), 0L) < offset.getValue());
    }

    public Map<Integer, Long> committed() {
        return committed.next();
    }

    /** Adds a worker's files to the next commit. Each worker's files must be added in the order they were written. */
    public void add(TableWorker.PendingFiles pending) {
        for (PartitionProcessor.OffsetSpan offsetSpan : pending.stretches) {
            // A committer that was presumed dead may have committed after the worker read the table.
            if (offsetSpan.start() != reached.next().getOrDefault(offsetSpan.partition(), 0L)) {
                throw new RunException("Another transform with this --group and --from has written " + spec.to()
                        + ". Nothing is lost or doubled; the next run goes on from the table's last commit");
            }
            reached = reached.after(offsetSpan.partition(), offsetSpan.endExclusive(), offsetSpan.note());
        }
        table.adopt(pending.files);
    }

    public void commit() {
        if (!reached.equals(committed)) {
            table.commit(reached);
            committed = reached;
            group.commit(reached, null);
        } else if (group.startRenewal()) {
            group.commit(committed, null);
        }
    }

    @Override
    public void close() {
        try (group) {
            table.close();
        }
    }
}
