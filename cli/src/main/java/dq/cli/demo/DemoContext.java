package dq.cli.demo;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.ScratchFolder;
import dq.StopSignal;
import dq.cli.Dq;
import dq.cli.terminal.Terminal;
import dq.config.Variables;
import dq.io.Address;
import dq.job.Job;
import dq.job.RuleFile;
import dq.kafka.KafkaSettings;
import dq.kafka.ReadLimit;
import dq.pipeline.Framing;
import dq.pipeline.PipelineContext;
import dq.pipeline.RecordType;
import dq.pipeline.generate.Generator;
import dq.pipeline.generate.GeneratorType;
import dq.pipeline.transform.FaultInjector;
import dq.pipeline.transform.Transform;
import dq.run.RunOptions;
import dq.spi.Progress;
import dq.spi.ReadContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** The state and helpers shared by the demo's batch and streaming parts. */
record DemoContext(
        Terminal terminal, DemoPrinter demoPrinter, KafkaSettings kafka, ScratchFolder scratch, StopSignal stop) {
    static Generator generator(Address to, long count, OptionalDouble rate) {
        return new Generator(
                GeneratorType.FRUIT,
                to,
                count,
                rate,
                null,
                OptionalLong.empty(),
                null,
                Transform.DEFAULT_COMMIT_INTERVAL);
    }

    /** Returns the transform that {@code dq transform} runs with its default flags. */
    static Transform transform(Address from, Address to, ReadLimit readLimit) {
        return new Transform(
                from,
                to,
                null,
                Framing.JSON,
                new FaultInjector(RecordType.FRUIT, "name", 0.2, 0, 0, null, null),
                "dq-transform",
                readLimit,
                Duration.ZERO,
                null,
                Transform.DEFAULT_COMMIT_INTERVAL);
    }

    PipelineContext pipelineContext(StopSignal until) {
        return new PipelineContext(terminal.stdin(), terminal.stdout(), kafka, until, terminal::warn);
    }

    RunOptions options() {
        return new RunOptions(
                new ReadContext(terminal.stdin(), kafka, Progress.NONE),
                Clock.systemUTC(),
                OptionalLong.empty(),
                true,
                null);
    }

    /** Reads a bundled rule file of {@code examples/fruit}. Its checkpoint is written to the scratch folder. */
    Job example(String name) {
        Path file = scratch.newPath(name);
        try (InputStream in = requireNonNull(Dq.class.getResourceAsStream("fruit/" + name))) {
            Files.copy(in, file);
        } catch (IOException e) {
            throw RunException.of("write " + file, e);
        }
        return RuleFile.read(file, RuleFile.Settings.of(new Variables(Map.of(), Map.of())))
                .job(Instant.now());
    }
}
