package dq.flink;

import dq.RunException;
import dq.ScratchFolder;
import dq.UsageException;
import dq.Words;
import dq.pipeline.transform.TransformEngine;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.StandaloneClusterId;
import org.apache.flink.client.deployment.executors.RemoteExecutor;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The place where a Flink job runs. Its {@code toString} names it in messages. */
sealed interface ExecutionTarget {
    /** Chooses the target. Throws a {@link RunException} if the cluster does not answer. */
    static ExecutionTarget find(TransformEngine.Placement placement, ScratchFolder scratch) {
        StreamExecutionEnvironment given = StreamExecutionEnvironment.getExecutionEnvironment();
        InetSocketAddress cluster = placement.cluster();
        if (given instanceof StreamContextEnvironment) {
            if (cluster != null) {
                throw new UsageException("flink run chooses the cluster, so give it -m HOST:PORT in place of --flink");
            }
            return new Given(given);
        }
        Configuration settings = new Configuration()
                .set(
                        CoreOptions.TMP_DIRS,
                        scratch.newPath("flink").resolveSibling("").toString());
        return cluster == null ? new Local(settings) : Remote.reach(cluster, settings);
    }

    int workers(OptionalInt asked, int partitions, Consumer<String> warnings);

    StreamExecutionEnvironment environment(TransformSpec spec, int workers);

    default boolean isDetached() {
        return false;
    }

    default Optional<String> pageOf(JobID job) {
        return Optional.empty();
    }

    /** A Flink MiniCluster in this process, which listens only on the loopback address. */
    record Local(Configuration settings) implements ExecutionTarget {
        private static final String LOOPBACK = InetAddress.getLoopbackAddress().getHostAddress();

        @Override
        public int workers(OptionalInt asked, int partitions, Consumer<String> warnings) {
            return asked.orElse(Math.min(partitions, Runtime.getRuntime().availableProcessors()));
        }

        @Override
        public StreamExecutionEnvironment environment(TransformSpec spec, int workers) {
            return StreamExecutionEnvironment.createLocalEnvironment(
                    workers,
                    new Configuration(settings)
                            .set(RestOptions.ADDRESS, LOOPBACK)
                            .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                            .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                            .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                            .set(WebOptions.TMP_DIR, settings.get(CoreOptions.TMP_DIRS))
                            .set(WebOptions.SUBMIT_ENABLE, false)
                            // Without a class path the job gets the system class loader, which lacks Flink.
                            .set(
                                    PipelineOptions.CLASSPATHS,
                                    List.of(ExecutionTarget.class
                                            .getProtectionDomain()
                                            .getCodeSource()
                                            .getLocation()
                                            .toString()))
                            .set(CoreOptions.CLASSLOADER_RESOLVE_ORDER, "parent-first")
                            // No machine can be lost here, so report a failure at once, as the embedded engine does.
                            .set(RestartStrategyOptions.RESTART_STRATEGY, "none"));
        }

        @Override
        public String toString() {
            return "Flink";
        }
    }

    /** A session cluster, reached through its REST address. */
    record Remote(Configuration settings, int freeSlots) implements ExecutionTarget {
        private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

        static Remote reach(InetSocketAddress cluster, Configuration settings) {
            settings.set(DeploymentOptions.TARGET, RemoteExecutor.NAME)
                    .set(RestOptions.ADDRESS, cluster.getHostString())
                    .set(RestOptions.PORT, cluster.getPort());
            Configuration hasty = new Configuration(settings)
                    .set(RestOptions.RETRY_MAX_ATTEMPTS, 0)
                    .set(RestOptions.CONNECTION_TIMEOUT, CONNECT_TIMEOUT)
                    .set(RestOptions.IDLENESS_TIMEOUT, CONNECT_TIMEOUT);
            try (RestClusterClient<StandaloneClusterId> client =
                    new RestClusterClient<>(hasty, StandaloneClusterId.getInstance())) {
                return new Remote(settings, client.getClusterOverview().get().getNumSlotsAvailable());
            } catch (Exception e) {
                throw new RunException(
                        "Cannot reach %s: %s. --flink is the address of its web page"
                                .formatted(new Remote(settings, 0), Words.reason(e)),
                        e);
            }
        }

        @Override
        public int workers(OptionalInt asked, int partitions, Consumer<String> warnings) {
            int workers = asked.orElse(Math.max(1, Math.min(partitions, freeSlots)));
            if (workers > freeSlots) {
                warnings.accept("%s has %s and the job needs %s, so it may wait"
                        .formatted(this, Words.count(freeSlots, "free slot"), workers));
            }
            return workers;
        }

        @Override
        public StreamExecutionEnvironment environment(TransformSpec spec, int workers) {
            List<String> jars = JobJars.write(spec, Path.of(settings.get(CoreOptions.TMP_DIRS))).stream()
                    .map(jar -> jar.toUri().toString())
                    .toList();
            return new StreamExecutionEnvironment(
                            new Configuration(settings).set(PipelineOptions.JARS, jars),
                            ExecutionTarget.class.getClassLoader())
                    .setParallelism(workers);
        }

        @Override
        public Optional<String> pageOf(JobID job) {
            return Optional.of("http://" + server() + "/#/job/running/" + job);
        }

        private String server() {
            return settings.get(RestOptions.ADDRESS) + ":" + settings.get(RestOptions.PORT);
        }

        @Override
        public String toString() {
            return "Flink at " + server();
        }
    }

    /** The environment that {@code flink run} has set up. */
    record Given(StreamExecutionEnvironment given) implements ExecutionTarget {
        @Override
        public int workers(OptionalInt asked, int partitions, Consumer<String> warnings) {
            return asked.orElse(given.getParallelism());
        }

        @Override
        public StreamExecutionEnvironment environment(TransformSpec spec, int workers) {
            return given.setParallelism(workers);
        }

        @Override
        public boolean isDetached() {
            return !given.getConfiguration().get(DeploymentOptions.ATTACHED);
        }

        @Override
        public String toString() {
            return "Flink";
        }
    }
}
