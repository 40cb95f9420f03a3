package dq.flink;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Wraps Flink's Kafka source so that it tells the worker about each assigned partition, even one with no records. */
record AssignmentAwareSource(KafkaSource<SerializableRecord> kafka)
        implements Source<SerializableRecord, KafkaPartitionSplit, KafkaSourceEnumState> {
    @Override
    public SourceReader<SerializableRecord, KafkaPartitionSplit> createReader(SourceReaderContext context)
            throws Exception {
        return new Reader(kafka.createReader(context));
    }

    @Override
    public Boundedness getBoundedness() {
        return kafka.getBoundedness();
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return kafka.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) throws IOException {
        SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restored = kafka.restoreEnumerator(context, state);
        return getBoundedness() == Boundedness.BOUNDED
                        && state.initialDiscoveryFinished()
                        && state.unassignedSplits().isEmpty()
                ? new ExhaustedEnumerator(restored, context)
                : restored;
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return kafka.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return kafka.getEnumeratorCheckpointSerializer();
    }

    /** The source reader. Flink calls it on one thread, and adds restored splits in the same way as new ones. */
    @SuppressWarnings("try") // Flink declares close to throw Exception.
    private static final class Reader implements SourceReader<SerializableRecord, KafkaPartitionSplit> {
        private final SourceReader<SerializableRecord, KafkaPartitionSplit> kafka;
        private final Queue<SerializableRecord> announcements = new ArrayDeque<>();
        private CompletableFuture<Void> available = CompletableFuture.completedFuture(null);

        Reader(SourceReader<SerializableRecord, KafkaPartitionSplit> kafka) {
            this.kafka = kafka;
        }

        @Override
        public void addSplits(List<KafkaPartitionSplit> splits) {
            splits.forEach(split -> announcements.add(SerializableRecord.announcing(split.getPartition())));
            kafka.addSplits(splits);
            available.complete(null);
        }

        @Override
        public InputStatus pollNext(ReaderOutput<SerializableRecord> output) throws Exception {
            if (announcements.isEmpty()) {
                return kafka.pollNext(output);
            }
            output.collect(announcements.remove());
            return InputStatus.MORE_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            // Flink keeps waiting on the first future it was given, so return that future until it completes.
            if (available.isDone() && announcements.isEmpty()) {
                available = kafka.isAvailable().copy();
            }
            return available;
        }

        @Override
        public void start() {
            kafka.start();
        }

        @Override
        public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
            return kafka.snapshotState(checkpoint);
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) throws Exception {
            kafka.notifyCheckpointComplete(checkpoint);
        }

        @Override
        public void notifyNoMoreSplits() {
            kafka.notifyNoMoreSplits();
        }

        @Override
        public void handleSourceEvents(SourceEvent event) {
            kafka.handleSourceEvents(event);
        }

        @Override
        public void pauseOrResumeSplits(Collection<String> paused, Collection<String> resumed) {
            kafka.pauseOrResumeSplits(paused, resumed);
        }

        @Override
        public void close() throws Exception {
            kafka.close();
        }
    }
}
