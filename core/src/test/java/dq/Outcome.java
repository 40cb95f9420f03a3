package dq;

import static org.assertj.core.api.Assertions.assertThat;

import dq.config.ConfigValue;
import dq.config.Problems;
import dq.config.Variables;
import dq.job.Job;
import dq.job.JobReader;
import dq.kafka.KafkaSettings;
import dq.result.Result;
import dq.result.ResultJson;
import dq.run.MonitoredRun;
import dq.run.RunOptions;
import dq.run.TableInspector;
import dq.schedule.JobLock;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;

/** How a run with its schedule, sinks, history and alerts ended. It can report a result and then fail all the same. */
public record Outcome(Optional<Result> reported, Optional<RuntimeException> failure) {
    /** Runs the rules as of that time, with no samples. A mistake that shows before the run is thrown. */
    public static Outcome of(Workspace work, String rules, Instant at) {
        Path file = work.file("dq.yaml", rules).path("dq.yaml");
        ConfigValue parsed = ConfigValue.ofFile(file, new Variables(Map.of(), Map.of()), new Problems());
        return of(JobReader.of(parsed, work.folder(), Map.of(), at), at, false);
    }

    public static Outcome of(Job job, Instant at, boolean samples) {
        ReadContext context = new ReadContext(
                InputStream.nullInputStream(), new KafkaSettings("127.0.0.1:1", Map.of()), Progress.NONE);
        MonitoredRun run = new MonitoredRun(
                job, new RunOptions(context, Clock.fixed(at, ZoneOffset.UTC), OptionalLong.empty(), samples, null));
        AtomicReference<Result> reported = new AtomicReference<>();
        StopSignal never = new StopSignal();
        Optional<JobLock> lock = Optional.empty();
        try {
            run.awaitFiles(at, Clock.systemUTC(), never, notice -> {});
            lock = run.awaitLock(never, notice -> {});
            return new Outcome(Optional.of(run.run(TableInspector.NONE, reported::set)), Optional.empty());
        } catch (RunException | UsageException e) {
            return new Outcome(Optional.ofNullable(reported.get()), Optional.of(e));
        } finally {
            lock.ifPresent(JobLock::close);
        }
    }

    /** The result of a run that must have finished. */
    public Result finished() {
        assertThat(failure).isEmpty();
        return reported.orElseThrow();
    }

    /** The message of a run that must have failed in that way. */
    public String failed(Class<? extends RuntimeException> kind) {
        assertThat(failure).containsInstanceOf(kind);
        return failure.orElseThrow().getMessage();
    }

    /** The result that was reported, whether or not the run finished. */
    public String json() {
        return ResultJson.of(reported.orElseThrow(() -> new AssertionError("no result", failure.orElse(null))));
    }

    /** The texts at those dotted paths of that result. */
    public String pick(String paths) {
        return Workspace.pick(Workspace.parse(json()), paths);
    }
}
