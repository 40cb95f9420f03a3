package dq.flink;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.runtime.jobgraph.tasks.CheckpointCoordinatorConfiguration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.TopicPartition;

/**
 * Builds the Flink job: Flink's Kafka source, followed in the same task by a worker for the {@link TransformSpec}.
 *
 * <p>Flink's own Kafka and Iceberg sinks commit output separately from offsets. They are exactly-once only if the job
 * is restored from its checkpoint and, for Kafka, before its transactions time out. dq's workers commit output and
 * offsets together, always before a checkpoint passes them, so a checkpoint only marks a safe place to reread from.
 */
final class TransformJobGraph {
    /** The restart limit. With Flink's exponential backoff, it allows about a minute of consecutive failures. */
    private static final int RESTARTS = 8;

    private TransformJobGraph() {}

    static void build(StreamExecutionEnvironment environment, TransformSpec spec) {
        configure(environment, spec);
        KafkaSource<SerializableRecord> kafka = source(spec);
        DataStream<SerializableRecord> records = environment
                .fromSource(
                        new AssignmentAwareSource(kafka),
                        WatermarkStrategy.noWatermarks(),
                        "kafka:" + spec.topic(),
                        kafka.getProducedType())
                .uid("source");
        if (spec.writesTable()) {
            records.transform(
                            "write files",
                            PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                            new FilesOperator(spec))
                    .uid("files")
                    .transform("commit to " + spec.to(), Types.VOID, new SnapshotOperator(spec))
                    .uid("snapshots")
                    .forceNonParallel();
        } else {
            records.sinkTo(new TopicSink(spec)).name(spec.to()).uid("topic");
        }
    }

    private static void configure(StreamExecutionEnvironment environment, TransformSpec spec) {
        Configuration settings = new Configuration()
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
                .set(PipelineOptions.OBJECT_REUSE, true)
                .set(PipelineOptions.CLOSURE_CLEANER_LEVEL, ExecutionConfig.ClosureCleanerLevel.NONE)
                .set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE)
                // A checkpoint barrier must not overtake the files that were sent before it.
                .set(CheckpointingOptions.ENABLE_UNALIGNED, false)
                .set(
                        CheckpointingOptions.CHECKPOINTING_INTERVAL,
                        Collections.max(List.of(
                                spec.commitEvery(),
                                Duration.ofMillis(CheckpointCoordinatorConfiguration.MINIMAL_CHECKPOINT_TIME))));
        if (environment
                .getConfiguration()
                .getOptional(RestartStrategyOptions.RESTART_STRATEGY)
                .isEmpty()) {
            settings.set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
                    .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_ATTEMPTS, RESTARTS)
                    .set(
                            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
                            Duration.ofMinutes(5));
        }
        environment.configure(settings);
    }

    private static KafkaSource<SerializableRecord> source(TransformSpec spec) {
        Properties properties = spec.clients().consumerProperties();
        KafkaSourceBuilder<SerializableRecord> source = KafkaSource.<SerializableRecord>builder()
                .setProperties(properties)
                .setProperty(KafkaSourceOptions.COMMIT_OFFSETS_ON_CHECKPOINT.key(), "false")
                .setProperty(
                        KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(),
                        properties.getProperty("metadata.max.age.ms"))
                .setTopics(spec.topic())
                .setStartingOffsets(new Offsets(spec.starts()))
                .setDeserializer(new SerializableRecord.Reader());
        Map<Integer, Long> ends = spec.ends();
        return (ends == null ? source : source.setBounded(new Offsets(ends))).build();
    }

    /** Fixed offsets. Flink's own end offsets include open transactions, and its reset would skip deleted records. */
    private record Offsets(Map<Integer, Long> planned) implements OffsetsInitializer {
        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever kafka) {
            return partitions.stream()
                    .collect(Collectors.toMap(
                            partition -> partition, partition -> planned.getOrDefault(partition.partition(), 0L)));
        }

        @Override
        @SuppressWarnings("deprecation") // The connector's interface requires this type.
        public org.apache.kafka.clients.consumer.OffsetResetStrategy getAutoOffsetResetStrategy() {
            return org.apache.kafka.clients.consumer.OffsetResetStrategy.NONE;
        }
    }
}
