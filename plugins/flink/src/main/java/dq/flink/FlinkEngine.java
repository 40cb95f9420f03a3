package dq.flink;

import dq.RunException;
import dq.ScratchFolder;
import dq.Words;
import dq.pipeline.PipelineContext;
import dq.pipeline.transform.Transform;
import dq.pipeline.transform.TransformCounts;
import dq.pipeline.transform.TransformEngine;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;

/** Runs {@code dq transform --engine flink}. It is public only for the service loader. */
public final class FlinkEngine implements TransformEngine {
    private static final Duration POLL = Duration.ofMillis(100);

    @Override
    public String name() {
        return "flink";
    }

    @Override
    public Optional<TransformCounts> run(
            Transform transform, PipelineContext pipelineContext, Placement placement, Consumer<String> progress) {
        TransformCoordinator coordinator = new TransformCoordinator(transform, pipelineContext, progress);
        try (ScratchFolder scratch = ScratchFolder.create()) {
            // Check the cluster first, so that an unreachable one does not make us fence off a running transform.
            ExecutionTarget site = ExecutionTarget.find(placement, scratch);
            Optional<TransformSpec> prepared = coordinator.prepare();
            if (prepared.isEmpty()) {
                return Optional.of(coordinator.withoutWorkers());
            }
            TransformSpec spec = prepared.get();
            // Opening a table has set the context class loader to that of the table's plugin.
            Thread.currentThread().setContextClassLoader(FlinkEngine.class.getClassLoader());
            JobClient job = submit(site, spec, placement, coordinator);
            if (site.isDetached()) {
                return Optional.empty();
            }
            return Optional.of(await(job, site, coordinator) ? coordinator.finished(spec) : coordinator.stopped(spec));
        }
    }

    private static JobClient submit(
            ExecutionTarget site, TransformSpec spec, Placement placement, TransformCoordinator coordinator) {
        StreamExecutionEnvironment environment = site.environment(
                spec, site.workers(placement.parallelism(), spec.starts().size(), coordinator::warn));
        TransformJobGraph.build(environment, spec);
        try {
            JobClient job = environment.executeAsync("dq transform " + spec);
            site.pageOf(job.getJobID()).ifPresent(page -> coordinator.say("transform: running as " + page));
            return job;
        } catch (Exception e) {
            throw new RunException("Cannot submit the job to " + site + ": " + Words.reason(e), e);
        }
    }

    /** Waits for the job. Returns true if it reached the end of the input, and false if this process stopped it. */
    private static boolean await(JobClient job, ExecutionTarget site, TransformCoordinator coordinator) {
        CompletableFuture<JobExecutionResult> result = job.getJobExecutionResult();
        boolean stopped = false;
        while (!result.isDone() && !stopped) {
            stopped = coordinator.stop().sleep(POLL);
        }
        try {
            // Cancelling fails if the job has just ended. The result then shows how it ended.
            if (stopped && !result.isDone()) {
                job.cancel().exceptionally(refusal -> null).join();
            }
            result.join();
            return true;
        } catch (CompletionException e) {
            if (stopped
                    && ExceptionUtils.findThrowable(e, JobCancellationException.class)
                            .isPresent()) {
                return false;
            }
            throw failure(e, job, site);
        }
    }

    private static RunException failure(Throwable failure, JobClient job, ExecutionTarget site) {
        if (ExceptionUtils.findThrowable(failure, JobCancellationException.class)
                .isPresent()) {
            return new RunException(
                    "The job was cancelled in Flink; the next run goes on from its last commit", failure);
        }
        if (ExceptionUtils.findThrowable(failure, JobExecutionException.class).isEmpty()) {
            return new RunException(
                    "Lost touch with %s: %s. Job %s may still be running there"
                            .formatted(site, Words.reason(failure), job.getJobID()),
                    failure);
        }
        return ExceptionUtils.findThrowableSerializedAware(
                        failure, RunException.class, FlinkEngine.class.getClassLoader())
                .map(own -> new RunException(String.valueOf(own.getMessage()), failure))
                .orElseGet(() -> new RunException("The job failed in " + site + ": " + Words.reason(failure), failure));
    }
}
