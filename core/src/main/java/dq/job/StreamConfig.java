package dq.job;

import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.connector.SourceConfig;
import dq.io.Address;
import dq.io.FolderStore;
import dq.measure.MeasureConfig;
import dq.value.Durations;
import dq.value.TimeFormat;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The {@code stream} section of a rule file, which says how topics are divided into windows.
 *
 * @param waitFor the consumer group of the pipeline under test
 */
public record StreamConfig(
        Duration window,
        Duration slide,
        Duration grace,
        @Nullable String waitFor,
        Duration maxWait,
        Start start,
        Address checkpoint) {
    static final List<Key> KEYS = List.of(
            Key.duration("window", "The length of a window. Windows are aligned to the epoch.")
                    .mandatory(),
            Key.duration("slide", "How far apart overlapping windows start."),
            Key.duration("grace", "How long after its end a window's records may arrive. Default: 10s."),
            Key.text("wait-for", "The consumer group of the pipeline under test."),
            Key.duration("max-wait", "How long until waiting for that group is an error. Default: 15m."),
            Key.text("start", "Where to start without a checkpoint: earliest (default), latest, or a time."),
            Key.text("checkpoint", "A folder: local, hdfs:// or s3://. Default: .dq/NAME beside this file."));

    /** Limits the panes in a window or lookback. A union of many more would take longer to plan than to run. */
    private static final long MAX_PANES = 3600;

    /** The position at which a job without a checkpoint starts reading. */
    public sealed interface Start {
        record Earliest() implements Start {}

        record Latest() implements Start {}

        record At(Instant time) implements Start {}
    }

    static Optional<StreamConfig> read(ConfigValue value, Path base, Address defaultCheckpoint) {
        return value.section(keys -> {
            Duration window = keys.require("window")
                    .flatMap(given -> given.as(StreamConfig::positive))
                    .orElse(Duration.ofMinutes(1));
            Optional<ConfigValue> slide = keys.get("slide");
            Optional<String> group = keys.get("wait-for").flatMap(ConfigValue::name);
            if (keys.get("wait-for").isEmpty()) {
                keys.refuse("goes with wait-for", "max-wait");
            }
            StreamConfig plan = new StreamConfig(
                    window,
                    slide.flatMap(given -> given.as(StreamConfig::positive)).orElse(window),
                    keys.get("grace")
                            .flatMap(given -> given.as(Durations::parse))
                            .orElse(Duration.ofSeconds(10)),
                    group.orElse(null),
                    keys.get("max-wait")
                            .flatMap(given -> given.as(Durations::parse))
                            .orElse(Duration.ofMinutes(15)),
                    keys.get("start")
                            .flatMap(given -> given.as(StreamConfig::start))
                            .orElse(new Start.Earliest()),
                    keys.get("checkpoint")
                            .flatMap(given -> given.as(text -> FolderStore.address(text, base, "a checkpoint")))
                            .orElse(defaultCheckpoint));
            if (plan.slide.compareTo(window) > 0) {
                slide.ifPresent(
                        given -> given.problem("slide is longer than window, which would leave records unmeasured"));
            } else if (window.toMillis() / plan.pane() > MAX_PANES) {
                slide.ifPresent(given ->
                        given.problem("slide must divide window, into " + Words.number(MAX_PANES) + " steps at most"));
            }
            return Optional.of(plan);
        });
    }

    private static Duration positive(String text) {
        Duration duration = Durations.parse(text);
        if (duration.isZero()) {
            throw new IllegalArgumentException("a window and its slide must be longer than " + text);
        }
        return duration;
    }

    private static Start start(String text) {
        Instant time = TimeFormat.of(TimeFormat.Shape.EITHER).read(text);
        return switch (Spelling.fold(text)) {
            case "earliest" -> new Start.Earliest();
            case "latest" -> new Start.Latest();
            default ->
                new Start.At(Optional.ofNullable(time)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "start is earliest, latest, or a time such as 2026-01-31T08:00:00Z; not "
                                        + Words.quoted(text))));
        };
    }

    /** Reports a problem for each part of the job that cannot run in windows. */
    void check(Job job, ConfigValue at) {
        Set<String> topics = job.sources().stream()
                .filter(SourceConfig::isWindowed)
                .map(SourceConfig::name)
                .collect(Collectors.toSet());
        if (topics.isEmpty()) {
            at.problem(
                    "a stream needs a Kafka topic among its sources, with no latest-per-key, since, until or offsets; without stream, they are measured once");
            return;
        }
        for (MeasureConfig check : job.checks()) {
            Consumer<String> problem = message -> at.problems().add(check.location(), message);
            check.streamProblem(!slide.equals(window)).ifPresent(problem);
            if (check.needsArrivalTimes()
                    && job.sources().stream()
                            .anyMatch(source -> source.name().equals(check.source())
                                    && source.isWindowed()
                                    && source.topic().time() != null)) {
                problem.accept("timeliness needs end, since the time key of " + check.source()
                        + " takes the Kafka timestamp's place");
            }
            if (check.pairingOwner().isPresent() && !topics.contains(check.source())) {
                problem.accept(check.source()
                        + " is reference data in a stream, so it can be accuracy's target but not its source");
            }
        }
        job.projections().forEach((source, projection) -> {
            if (projection.lookback().toMillis() / pane() > MAX_PANES) {
                at.problem("the lookback on " + source + " spans over " + Words.number(MAX_PANES)
                        + " windows; choose a longer window");
            }
        });
    }

    /** Returns the length of a pane in milliseconds. A pane is the longest interval that no window boundary cuts. */
    public long pane() {
        return BigInteger.valueOf(window.toMillis())
                .gcd(BigInteger.valueOf(slide.toMillis()))
                .longValue();
    }
}
