package dq.spark.read;

import dq.connector.SourceConfig;
import dq.engine.Projection;
import dq.job.Job;
import dq.kafka.KafkaSettings;
import dq.load.LoadedSource;
import dq.load.SourceLoader;
import dq.run.Backend;
import dq.run.RemoteBadRecords;
import dq.run.RemoteTopicReader;
import dq.run.RunOptions;
import dq.spark.DistributedBadRecords;
import dq.spi.ScanRequest;
import dq.spi.Split;
import dq.sql.InferredTypes;
import dq.sql.Translator;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Runs a job on Spark. Executors read the splits with dq's own readers, so both engines see the same values. */
public record SparkBackend(DistributedEngine engine) implements Backend {
    private static final long LEAST_SPLIT_BYTES = 4 << 20;

    @Override
    public Translator translator(Instant now, InferredTypes types, Consumer<String> warnings) {
        return engine.translator(now, types, warnings);
    }

    /** Chooses a split size that gives every core a split, unless that would make the splits tiny. */
    @Override
    public LongUnaryOperator splitBytes() {
        return total -> Math.min(engine.maxSplitBytes(), Math.max(LEAST_SPLIT_BYTES, total / engine.cores() + 1));
    }

    @Override
    public LoadedSource load(
            SourceConfig source, ScanRequest request, List<Split> splits, SourceLoader.Outputs outputs) {
        SerializableSourceConfig config = new SerializableSourceConfig(source.origin());
        List<SplitTask> splitTasks = IntStream.range(0, splits.size())
                .mapToObj(i -> new SplitTask(
                        i,
                        splits.get(i),
                        config,
                        request.columns(),
                        request.context().kafka(),
                        request.now()))
                .toList();
        // Small splits share a task.
        long total = splits.stream().mapToLong(Split::bytes).sum();
        long tasks = Math.min(
                splitTasks.size(),
                2 * Math.max(engine.cores(), total / splitBytes().applyAsLong(total)));
        return SplitResultMerger.of(
                request, engine, engine.stage(splitTasks, (int) Math.max(1, tasks)), outputs.malformed());
    }

    @Override
    public Optional<RemoteTopicReader> remoteReader(SourceConfig source, Projection columns, KafkaSettings kafka) {
        return Optional.of(new TimestampScanner(engine, source, columns, kafka));
    }

    @Override
    public Optional<RemoteBadRecords> remoteBadRecords(Job job, RunOptions options) {
        return Optional.ofNullable(DistributedBadRecords.of(job, options, engine));
    }

    @Override
    public void close() {
        engine.close();
    }
}
