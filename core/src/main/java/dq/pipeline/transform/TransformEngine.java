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

/** The service of a plugin that runs a transform on many cores or machines. */
public interface TransformEngine extends Plugin {
    /**
     * Where a transform runs.
     *
     * @param cluster null for this process, or for the cluster whose own client started it
     */
    record Placement(@Nullable InetSocketAddress cluster, OptionalInt parallelism) {}

    /**
     * Runs until the input ends or a stop is requested. Blocks, and fails with a {@link dq.RunException}.
     *
     * @return nothing if the job was left running on its cluster
     */
    Optional<TransformCounts> run(
            Transform transform, PipelineContext pipelineContext, Placement placement, Consumer<String> progress);

    /** Refuses what workers on other machines cannot do. It needs no plugin, which a checkout may take a minute to build. */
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
