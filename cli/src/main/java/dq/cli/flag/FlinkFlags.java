package dq.cli.flag;

import dq.Plugins;
import dq.UsageException;
import dq.cli.terminal.Terminal;
import dq.pipeline.PipelineContext;
import dq.pipeline.transform.Transform;
import dq.pipeline.transform.TransformCounts;
import dq.pipeline.transform.TransformEngine;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where a transform runs. */
public final class FlinkFlags {
    enum Engine {
        EMBEDDED,
        FLINK
    }

    private static final Pattern SERVER =
            Pattern.compile("(?:http://)?([A-Za-z0-9.-]+|\\[[\\p{XDigit}:]+])(?::(\\d{1,5}))?/?");
    private static final int REST_PORT = 8081;

    /** Flink's own limit. */
    private static final int MAX_WORKERS = 1 << 15;

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            order = 70,
            description = "embedded (default): one thread. flink: a worker for each share of a topic's partitions.")
    private Engine engine = Engine.EMBEDDED;

    @Option(
            names = "--flink",
            paramLabel = "HOST:PORT",
            order = 71,
            description = "The REST address of a Flink cluster. Default: Flink runs in this process.")
    private @Nullable String cluster;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            order = 72,
            description = "How many Flink workers. Default: one for each partition, up to the cores or the free slots.")
    private @Nullable Integer parallelism;

    /** Runs the transform on the chosen engine. Returns its counts, or empty if it was left running on a cluster. */
    public Optional<TransformCounts> run(Transform transform, PipelineContext pipelineContext, Terminal terminal) {
        if (engine == Engine.EMBEDDED) {
            if (cluster != null || parallelism != null) {
                throw new UsageException("--flink and --parallelism go with --engine flink");
            }
            return Optional.of(transform.run(pipelineContext));
        }
        if (parallelism != null && (parallelism < 1 || parallelism > MAX_WORKERS)) {
            throw new UsageException("--parallelism is from 1 to " + MAX_WORKERS);
        }
        TransformEngine.Placement placement = new TransformEngine.Placement(
                cluster == null ? null : server(cluster),
                parallelism == null ? OptionalInt.empty() : OptionalInt.of(parallelism));
        TransformEngine.requireDistributable(transform);
        return Plugins.find(TransformEngine.class, "flink").run(transform, pipelineContext, placement, terminal::say);
    }

    private static InetSocketAddress server(String text) {
        Matcher parts = SERVER.matcher(text);
        int port = !parts.matches() ? 0 : parts.group(2) == null ? REST_PORT : Integer.parseInt(parts.group(2));
        if (port < 1 || port > 65_535) {
            throw new UsageException("--flink is HOST:PORT, such as jobmanager:8081; for TLS, submit with flink run");
        }
        return InetSocketAddress.createUnresolved(parts.group(1), port);
    }
}
