package dq.flink;

import dq.RunException;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * A sink for a topic. It commits on a timer as well as at checkpoints, because checkpoints pause while any task is down
 * and a Kafka transaction must not wait that long.
 */
record TopicSink(TransformSpec spec) implements Sink<SerializableRecord> {
    private static final long COMMIT_MILLIS = 500;

    @Override
    public SinkWriter<SerializableRecord> createWriter(WriterInitContext context) {
        return new Writer(spec, context.getProcessingTimeService());
    }

    /** The sink's writer. Flink makes all calls, including timer callbacks, on the task's single thread. */
    private static final class Writer implements SinkWriter<SerializableRecord> {
        private final String topic;
        private final TopicWorker worker;
        private final ProcessingTimeService clock;
        private boolean ticking;

        Writer(TransformSpec spec, ProcessingTimeService clock) {
            this.clock = clock;
            topic = spec.topic();
            worker = new TopicWorker(spec);
        }

        @Override
        public void write(SerializableRecord record, Context context) {
            try {
                if (record.announces()) {
                    worker.adopt(record.partition());
                } else {
                    worker.write(record.asRecord(topic));
                }
            } catch (RunException e) {
                throw forFlink(e);
            }
            if (!ticking) {
                ticking = true;
                commitSoon();
            }
        }

        @SuppressWarnings("FutureReturnValueIgnored") // A timer that throws fails the task.
        private void commitSoon() {
            clock.registerTimer(clock.getCurrentProcessingTime() + COMMIT_MILLIS, time -> {
                flush(false);
                commitSoon();
            });
        }

        @Override
        public void flush(boolean endOfInput) {
            try {
                worker.commit();
            } catch (RunException e) {
                throw forFlink(e);
            }
        }

        private static RuntimeException forFlink(RunException failure) {
            return TopicWorker.isFinal(failure) ? new SuppressRestartsException(failure) : failure;
        }

        @Override
        public void close() {
            worker.close();
        }
    }
}
