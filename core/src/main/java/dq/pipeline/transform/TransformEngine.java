package dq.pipeline.transform;

import dq.Plugin;
import dq.UsageException;
import dq.io.Address;
import dq.pipeline.PipelineContext;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The interface of a plugin that runs a transform on many cores or machines. */
public interface TransformEngine extends Plugin {
    /**
     * Where a transform runs.
     *
     * @param cluster the cluster's address; null to use this process, or the cluster whose client launched it
     */
    record Placement(@Nullable InetSocketAddress cluster, OptionalInt parallelism) {}

    /**
     * Runs until the input ends or a stop is requested. Blocks, and fails with a {@link dq.RunException}.
     *
     * @return the counts, or nothing if the job was left running on its cluster
     */
    Optional<TransformCounts> run(
            Transform transform, PipelineContext pipelineContext, Placement placement, Consumer<String> progress);

    /** Rejects a transform that remote workers cannot run, without the plugin, which may take a minute to build. */
    static void requireDistributable(Transform transform) {
        if (!(transform.from() instanceof Address.Topic)
                || !(transform.to() instanceof Address.Topic || transform.to() instanceof Address.ConnectorAddress)) {
            throw new UsageException("--engine flink goes from a topic to a topic or to iceberg:PATH;"
                    + " the embedded engine takes files and pipes");
        }
        if (transform.deadLetters() != null && !(transform.deadLetters() instanceof Address.Topic)) {
            throw new UsageException("with --engine flink, --dead-letter is a topic");
        }
        if (!transform.delay().isZero()) {
            throw new UsageException("--engine flink takes no --delay; the embedded engine does");
        }
    }
}
