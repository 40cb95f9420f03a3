package dq.flink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** Writes a table's data files, and sends the list of them to the committer before each checkpoint barrier. */
final class FilesOperator extends AbstractStreamOperator<byte[]>
        implements OneInputStreamOperator<SerializableRecord, byte[]>, BoundedOneInput {
    private final TransformSpec spec;
    private transient @Nullable TableWorker worker;

    FilesOperator(TransformSpec spec) {
        this.spec = spec;
    }

    @Override
    public void open() {
        worker = new TableWorker(spec);
    }

    @Override
    public void processElement(StreamRecord<SerializableRecord> element) {
        SerializableRecord record = element.getValue();
        if (record.announces()) {
            requireNonNull(worker).adopt(record.partition());
        } else {
            requireNonNull(worker).write(record.asRecord(spec.topic()));
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws IOException {
        endInput();
    }

    @Override
    public void endInput() throws IOException {
        Optional<TableWorker.PendingFiles> pending = requireNonNull(worker).handOver();
        if (pending.isPresent()) {
            output.collect(new StreamRecord<>(InstantiationUtil.serializeObject(pending.get())));
        }
    }

    @Override
    public void close() throws Exception {
        super.close();
        if (worker != null) {
            worker.close();
        }
    }
}
