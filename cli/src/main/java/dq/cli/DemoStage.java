package dq.cli;

import static java.util.Objects.requireNonNull;

import dq.Address;
import dq.RunException;
import dq.Scratch;
import dq.Stop;
import dq.job.Job;
import dq.job.JobReader;
import dq.kafka.KafkaSettings;
import dq.kafka.Reach;
import dq.pipeline.Channels;
import dq.pipeline.Faults;
import dq.pipeline.Framing;
import dq.pipeline.Generator;
import dq.pipeline.Records;
import dq.pipeline.Sample;
import dq.pipeline.Transform;
import dq.rule.Variables;
import dq.run.RunOptions;
import dq.source.Inputs;
import dq.source.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** What both halves of the demo work with. */
record DemoStage(Terminal terminal, Narrator narrator, KafkaSettings kafka, Scratch scratch, Stop stop) {
    static Generator generator(Address to, long count, OptionalDouble rate) {
        return new Generator(
                Sample.FRUIT, to, count, rate, null, OptionalLong.empty(), null, Transform.STANDARD_COMMIT_INTERVAL);
    }

    /** As {@code dq transform} with no other flags. */
    static Transform transform(Address from, Address to, Reach reach) {
        return new Transform(
                from,
                to,
                null,
                Framing.JSON,
                new Faults(Records.FRUIT, "name", 0.2, 0, 0, null, null),
                "dq-transform",
                reach,
                Duration.ZERO,
                null,
                Transform.STANDARD_COMMIT_INTERVAL);
    }

    Channels channels(Stop until) {
        return new Channels(terminal.stdin(), terminal.stdout(), kafka, until, terminal::warn);
    }

    RunOptions options() {
        return new RunOptions(
                new Inputs(terminal.stdin(), kafka, Progress.NONE),
                Clock.systemUTC(),
                OptionalLong.empty(),
                true,
                null);
    }

    /** A rule file of {@code examples/fruit}, which the build puts into the jar. Its checkpoint lands in the scratch folder. */
    Job example(String name) {
        Path file = scratch.newPath(name);
        try (InputStream in = requireNonNull(DemoStage.class.getResourceAsStream("fruit/" + name))) {
            Files.copy(in, file);
        } catch (IOException e) {
            throw RunException.of("write " + file, e);
        }
        return JobReader.ofFile(file, new Variables(Map.of(), Map.of()), Map.of());
    }
}
