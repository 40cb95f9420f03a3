package dq.cli;

import dq.UsageException;
import dq.Words;
import dq.cli.flag.KafkaFlags;
import dq.cli.flag.TableFlags;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.io.Address;
import dq.pipeline.generate.Generator;
import dq.pipeline.generate.GeneratorType;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "gen",
        description = "Write sample records.",
        footer = {
            "  dq gen --count 1000 > fruit.jsonl",
            "  dq gen --rate 100 --to kafka:source",
            "  dq gen nginx --rate 10 >> access.log",
            "  dq gen --count 500 --seed 7 --start-time 2026-01-31T08:00:00Z"
        })
final class GenCommand implements Subcommand {
    private static final long DEFAULT_COUNT = 10;

    @Parameters(
            arity = "0..1",
            paramLabel = "KIND",
            description =
                    "fruit (default): JSON with an id, a name, a color and a time. counter: index,random. nginx: access lines.")
    private GeneratorType kind = GeneratorType.FRUIT;

    @Option(
            names = "--to",
            paramLabel = "ADDRESS",
            order = 1,
            description = "A path, kafka:TOPIC, kafka://HOST:PORT/TOPIC, iceberg:PATH, or - (default).")
    private Address to = new Address.StandardStream();

    @Option(
            names = "--count",
            paramLabel = "N",
            order = 2,
            description = "How many. Default: 10, or no end with --rate.")
    private @Nullable Long count;

    @Option(names = "--rate", paramLabel = "N", order = 3, description = "Records a second.")
    private @Nullable Double rate;

    @Option(
            names = "--every",
            paramLabel = "DURATION",
            order = 4,
            description = "Repeat the round this often, such as 90s, with ids from 1 again.")
    private @Nullable Duration every;

    @Option(names = "--seed", paramLabel = "N", order = 5, description = "Makes the random parts repeatable.")
    private @Nullable Long seed;

    @Option(
            names = "--start-time",
            paramLabel = "TIME",
            order = 6,
            description =
                    "Replace the clock by one that starts here and advances 1/rate seconds a record (1 ms without --rate), without sleeping.")
    private @Nullable Instant startTime;

    @Mixin
    private TableFlags table = new TableFlags();

    @Mixin
    private KafkaFlags kafka = new KafkaFlags();

    @Override
    public int run(Terminal terminal) {
        check();
        boolean endless = every != null || (rate != null && count == null);
        Generator generator = new Generator(
                kind,
                to,
                Objects.requireNonNullElse(count, rate == null ? DEFAULT_COUNT : Long.MAX_VALUE),
                rate == null ? OptionalDouble.empty() : OptionalDouble.of(rate),
                every,
                seed == null ? OptionalLong.empty() : OptionalLong.of(seed),
                startTime,
                table.commitEvery(to));
        long written =
                generator.run(kafka.pipelineContext(terminal, endless ? Signals.Work.ENDLESS : Signals.Work.BOUNDED));
        if (!(to instanceof Address.StandardStream)) {
            terminal.say("gen: " + Words.count(written, "record") + " written to " + to);
        }
        return Dq.PASSED;
    }

    private void check() {
        if (count != null && count < 0) {
            throw new UsageException("--count must be 0 or more");
        }
        if (rate != null && !(rate > 0 && Double.isFinite(rate))) {
            throw new UsageException("--rate must be above 0");
        }
        if (every != null && every.isZero()) {
            throw new UsageException("--every must be longer than 0s");
        }
        if (every != null && rate != null && count == null) {
            throw new UsageException("--every with --rate needs --count, or the first round would never end");
        }
        if (to instanceof Address.Topic && startTime != null && startTime.isBefore(Instant.EPOCH)) {
            throw new UsageException("--start-time must be in 1970 or later: Kafka has no earlier timestamps");
        }
        if (kind == GeneratorType.FRUIT) {
            TransformCommand.requireJsonName("--to", to);
        } else {
            TransformCommand.requireTextName("--to", to);
        }
    }
}
