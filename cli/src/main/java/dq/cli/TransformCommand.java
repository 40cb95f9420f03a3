package dq.cli;

import dq.Spelling;
import dq.UsageException;
import dq.cli.flag.Flags;
import dq.cli.flag.FlinkFlags;
import dq.cli.flag.KafkaFlags;
import dq.cli.flag.TableFlags;
import dq.cli.terminal.Signals;
import dq.cli.terminal.Terminal;
import dq.format.FileFormats;
import dq.io.Address;
import dq.kafka.ReadLimit;
import dq.pipeline.Framing;
import dq.pipeline.RecordType;
import dq.pipeline.tail.TailOptions;
import dq.pipeline.transform.FaultInjector;
import dq.pipeline.transform.Transform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "transform",
        description = "Copy records, turn access logs into JSON, or damage a share as a faulty pipeline would.",
        footer = {
            "  dq transform --seed 2 < fruit.jsonl > damaged.jsonl",
            "  dq transform --from kafka:source --to kafka:target --drop 0.01",
            "  dq transform copy --from kafka:target --group look --once",
            "  dq transform copy --from access.log --follow --to kafka:logs",
            "  dq transform nginx --from kafka:logs --to iceberg:lake/visits",
            "  dq transform --from kafka:source --to kafka:target --engine flink --flink jobmanager:8081"
        })
public final class TransformCommand implements Subcommand {
    public enum Kind {
        FRUIT,
        NGINX,
        COPY
    }

    private static final double DEFAULT_CORRUPTION = 0.2;

    @Parameters(
            arity = "0..1",
            paramLabel = "KIND",
            description =
                    "fruit (default) appends _ and a digit to a JSON field; nginx turns access lines into JSON; copy changes nothing.")
    private Kind kind = Kind.FRUIT;

    @Option(
            names = "--from",
            paramLabel = "ADDRESS",
            order = 1,
            description = "A path, kafka:TOPIC, kafka://HOST:PORT/TOPIC, or - (default).")
    private Address from = new Address.StandardStream();

    @Option(
            names = "--to",
            paramLabel = "ADDRESS",
            order = 2,
            description =
                    "Likewise, or iceberg:PATH. From a topic to a topic or a table, each record arrives exactly once.")
    private Address to = new Address.StandardStream();

    @Option(names = "--once", order = 3, description = "Stop at the present end of the topic or the followed file.")
    private boolean once;

    @Option(
            names = "--follow",
            order = 3,
            description = "Read the file as it grows and is rotated, from where the last run stopped.")
    private boolean follow;

    @Option(
            names = "--checkpoint",
            paramLabel = "DIR",
            order = 3,
            description = "Where --follow keeps its position. Default: a folder in .dq/")
    private @Nullable Path checkpoint;

    @Option(
            names = "--group",
            paramLabel = "NAME",
            order = 4,
            description = "The consumer group, which remembers how far the topic was read. Default: dq-transform.")
    private String group = "dq-transform";

    @Option(
            names = "--corrupt",
            paramLabel = "SHARE",
            order = 5,
            description = "The share of records to change. Default: 0.2.")
    private Flags.@Nullable Share corrupt;

    @Option(names = "--field", paramLabel = "NAME", order = 6, description = "The field to change. Default: name.")
    private @Nullable String field;

    @Option(names = "--drop", paramLabel = "SHARE", order = 7, description = "The share to lose.")
    private Flags.Share drop = new Flags.Share(0);

    @Option(names = "--duplicate", paramLabel = "SHARE", order = 8, description = "The share to write twice.")
    private Flags.Share duplicate = new Flags.Share(0);

    @Option(
            names = "--delay",
            paramLabel = "DURATION",
            order = 9,
            description = "Hold every record back this long, such as 5s.")
    private Duration delay = Duration.ZERO;

    @Option(
            names = "--seed",
            paramLabel = "N",
            order = 10,
            description = "Make each record's fate depend on this and the record alone.")
    private @Nullable Long seed;

    @Option(
            names = "--contains",
            paramLabel = "TEXT",
            order = 11,
            description = "Keep only the records that hold this text.")
    private @Nullable String contains;

    @Option(
            names = "--dead-letter",
            paramLabel = "ADDRESS",
            order = 12,
            description = "Where records that cannot be read go.")
    private @Nullable Address deadLetters;

    @Option(
            names = "--input-format",
            paramLabel = "FORMAT",
            order = 13,
            description = "json (lines or an array) or text. With json, copy too sets broken records aside.")
    private @Nullable Framing format;

    @Mixin
    private FlinkFlags engine = new FlinkFlags();

    @Mixin
    private TableFlags table = new TableFlags();

    @Mixin
    private KafkaFlags kafka = new KafkaFlags();

    @Override
    public int run(Terminal terminal) {
        check();
        boolean json = kind == Kind.FRUIT || format == Framing.JSON;
        FaultInjector faults = new FaultInjector(
                switch (kind) {
                    case FRUIT -> RecordType.FRUIT;
                    case NGINX -> RecordType.NGINX;
                    case COPY -> RecordType.LINES;
                },
                json ? Objects.requireNonNullElse(field, "name") : null,
                corrupt != null ? corrupt.value() : kind == Kind.FRUIT ? DEFAULT_CORRUPTION : 0,
                drop.value(),
                duplicate.value(),
                contains,
                seed);
        Framing framing = json
                        || (format == null
                                && kind == Kind.COPY
                                && FileFormats.extension(from).equals("json"))
                ? Framing.JSON
                : Framing.TEXT;
        Transform transform = new Transform(
                from,
                to,
                deadLetters,
                framing,
                faults,
                group,
                once ? ReadLimit.PRESENT_END : ReadLimit.FOR_EVER,
                delay,
                following(terminal.folder()),
                table.commitEvery(to));
        boolean endless = (from instanceof Address.Topic || follow) && !once;
        engine.run(
                        transform,
                        kafka.pipelineContext(terminal, endless ? Signals.Work.ENDLESS : Signals.Work.BOUNDED),
                        terminal)
                .ifPresent(transformCounts -> terminal.say("transform: " + transformCounts));
        return Dq.PASSED;
    }

    private @Nullable TailOptions following(Path folder) {
        if (checkpoint != null && (!follow || to instanceof Address.ConnectorAddress)) {
            throw new UsageException(
                    follow
                            ? "a table keeps the position itself, so it takes no --checkpoint"
                            : "--checkpoint goes with --follow");
        }
        if (!follow) {
            return null;
        }
        if (!(from instanceof Address.File file)
                || (Files.exists(file.path()) && !Files.isRegularFile(file.path()))
                || Spelling.fold(file.toString()).matches("(?s).*\\.(gz|zst)")
                || (!Files.exists(file.path()) && file.toString().matches("(?s).*[*?].*"))) {
            throw new UsageException("--follow needs --from to name one plain file that is not compressed");
        }
        return checkpoint == null
                ? TailOptions.byDefault(file.path(), to, group, folder)
                : new TailOptions(file.path(), checkpoint);
    }

    private void check() {
        if (kind != Kind.FRUIT && (field != null || (corrupt != null && corrupt.value() > 0))) {
            throw new UsageException((kind == Kind.COPY ? "copy changes" : "nginx damages")
                    + " no record, so it takes no --corrupt or --field; dq transform fruit does");
        }
        if (format != null
                && !(format == Framing.JSON && kind != Kind.NGINX)
                && !(format == Framing.TEXT && kind != Kind.FRUIT)) {
            throw new UsageException("--input-format is json for fruit, text for nginx, and either for copy");
        }
        if (group.isBlank()) {
            throw new UsageException("--group is empty");
        }
        if (from instanceof Address.ConnectorAddress || deadLetters instanceof Address.ConnectorAddress) {
            throw new UsageException("--from and --dead-letter take a path, - or a topic, and no table");
        }
        if (kind == Kind.COPY) {
            requireTextName("--to", to);
        } else {
            requireJsonName("--to", to);
        }
        if (kind != Kind.FRUIT) {
            requireTextName("--from", from);
        } else if (format == null) {
            requireJsonName("--from", from);
        }
    }

    static void requireTextName(String flag, Address address) {
        if (FileFormats.extension(address).matches("parquet|pq|avro|orc")) {
            throw new UsageException(flag + " " + address + ": these records are lines of text, in no binary format");
        }
    }

    /** Rejects a file name whose extension would make the next command read JSON lines as another format. */
    static void requireJsonName(String flag, Address address) {
        if (FileFormats.extension(address).matches("csv|tsv|parquet|pq|avro|orc")) {
            throw new UsageException(flag + " " + address + ": these records are JSON lines; use a .jsonl file");
        }
    }
}
