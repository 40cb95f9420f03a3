package dq.flink;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** The single task that commits to the table, once all writers' checkpoint barriers arrive and before forwarding. */
final class SnapshotOperator extends AbstractStreamOperator<Void>
        implements OneInputStreamOperator<byte[], Void>, BoundedOneInput {
    private final TransformSpec spec;
    private transient @Nullable TableCommitter committer;
    private transient @Nullable ListState<Map<Integer, Long>> offsets;

    SnapshotOperator(TransformSpec spec) {
        this.spec = spec;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        offsets = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("offsets", Types.MAP(Types.INT, Types.LONG)));
        committer = new TableCommitter(spec);
        Map<Integer, Long> resumed = new HashMap<>(spec.stored());
        offsets.get().forEach(resumed::putAll);
        if (committer.isBehind(resumed)) {
            // A restart would resume from Flink's checkpoint and leave a gap in the table.
            throw new SuppressRestartsException(new RunException(spec.to()
                    + " was rolled back or replaced during this run; the next run goes on from its last commit"));
        }
    }

    @Override
    public void processElement(StreamRecord<byte[]> element) throws IOException, ClassNotFoundException {
        requireNonNull(committer)
                .add(InstantiationUtil.deserializeObject(element.getValue(), getUserCodeClassloader()));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        requireNonNull(offsets).update(List.of(requireNonNull(committer).committed()));
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        endInput();
    }

    @Override
    public void endInput() {
        requireNonNull(committer).commit();
    }

    @Override
    public void close() throws Exception {
        super.close();
        if (committer != null) {
            committer.close();
        }
    }
}
