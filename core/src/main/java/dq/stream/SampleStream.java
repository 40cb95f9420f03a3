package dq.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dq.ScratchFolder;
import dq.StopSignal;
import dq.io.FolderStore;
import dq.io.local.LocalFolderStore;
import dq.job.Job;
import dq.kafka.ReadLimit;
import dq.result.Result;
import dq.result.ResultJson;
import dq.run.RunOptions;
import dq.sink.ResultEnvelope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/**
 * Runs a stream over three made-up records in each topic, without a broker. The launcher does this once, to learn which
 * classes a stream needs, and keeps those in an archive that shortens every later start.
 */
public final class SampleStream {
    private static final int RECORDS = 3;
    private static final Map<Integer, Long> START = Map.of(0, 0L);
    private static final Map<Integer, Long> END = Map.of(0, (long) RECORDS);

    private SampleStream() {}

    /** Runs the job to the end of those records, and returns its results as JSON. */
    public static List<String> run(Job job, RunOptions options) {
        Collector collector = new Collector(new CopyOnWriteArrayList<>());
        try (ScratchFolder scratch = ScratchFolder.create();
                FolderStore store = new LocalFolderStore(scratch.newPath("checkpoint"))) {
            StreamRun.run(
                    StreamContext.of(job, options, scratch),
                    store,
                    ReadLimit.PRESENT_END,
                    new StopSignal(),
                    collector,
                    source -> new Reader(source.name()));
        }
        return collector.results;
    }

    private record Collector(List<String> results) implements StreamListener {
        @Override
        public void result(Result result) {
            results.add(ResultJson.of(result));
        }

        @Override
        public void resent(ResultEnvelope envelope) {}

        @Override
        public void status(String line) {}

        @Override
        public void notice(String line) {}
    }

    /** Gives all the records in its first poll, a minute apart. Each has its source's name, so two sources differ. */
    private record Reader(String name) implements TopicReader {
        @Override
        public Map<Integer, Long> poll(Duration wait, Consumer<ConsumerRecord<byte[], byte[]>> records) {
            for (int offset = 0; offset < RECORDS; offset++) {
                byte[] value = "{\"id\":%s,\"name\":\"%s\",\"time\":\"2026-01-31T08:00:00Z\"}"
                        .formatted(offset, name)
                        .getBytes(UTF_8);
                records.accept(new ConsumerRecord<>(
                        name,
                        0,
                        offset,
                        offset * 60_000L,
                        TimestampType.CREATE_TIME,
                        0,
                        value.length,
                        null,
                        value,
                        new RecordHeaders(),
                        Optional.empty()));
            }
            return END;
        }

        @Override
        public Extent extent() {
            return new Extent(name, START, END);
        }

        @Override
        public Map<Integer, Long> committed(String group) {
            return END;
        }

        @Override
        public Map<Integer, Long> readableEnds(Consumer<String> warnings) {
            return END;
        }

        @Override
        public Map<Integer, Long> offsetsAt(long time) {
            return START;
        }

        @Override
        public void follow(int partition, long offset) {}

        @Override
        public void pause(Set<Integer> partitions) {}

        @Override
        public void close() {}
    }
}
