package dq.job;

import dq.Spelling;
import dq.Words;
import dq.alert.AlertConfig;
import dq.config.ConfigValue;
import dq.config.Location;
import dq.config.Node;
import dq.config.Problems;
import dq.config.Section;
import dq.config.Variables;
import dq.connector.SourceConfig;
import dq.engine.SourceTraits;
import dq.history.HistoryConfig;
import dq.io.Address;
import dq.measure.MeasureConfig;
import dq.result.BadRecord;
import dq.result.Labels;
import dq.result.Window;
import dq.result.mask.Mask;
import dq.schedule.Schedule;
import dq.schedule.SliceVariables;
import dq.sink.FileNames;
import dq.sink.SinkConfig;
import dq.sink.Sinks;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads jobs from rule files and flags. One {@link UsageException} lists all the mistakes that a read finds. */
public final class JobReader {
    private final Problems problems;

    /** The names already in use. They are held in lower case, because they become file names. */
    private final Set<String> taken = new HashSet<>();

    /** Gives the folder against which a relative path at a location is resolved. An included file has its own. */
    private final Function<Location, Path> bases;

    private final List<String> notes;

    JobReader(Problems problems, Function<Location, Path> bases, List<String> notes) {
        this.problems = problems;
        this.bases = bases;
        this.notes = notes;
    }

    /** Returns the folder against which a rule file's relative paths are resolved. */
    public static Path folderOf(Path file) {
        return Objects.requireNonNullElse(file.getParent(), Path.of(""));
    }

    /** Reads a rule file that has been parsed, or that was translated from another format. */
    public static Job of(ConfigValue file, Path base, Map<String, SourceConfig.Given> overrides) {
        return of(file, base, overrides, Instant.now());
    }

    /** Reads a parsed rule file for a scheduled run at the given time, which decides the time slice to measure. */
    public static Job of(ConfigValue file, Path base, Map<String, SourceConfig.Given> overrides, Instant firing) {
        return new JobReader(file.problems(), location -> base, List.of()).read(file, overrides, firing);
    }

    Job read(ConfigValue file, Map<String, SourceConfig.Given> overrides, Instant firing) {
        Path base = base(file);
        // The schedule decides the time slice, but may also use the slice's variables. It is therefore read twice, and
        // only the second read reports mistakes.
        Optional<Schedule> schedule = file.node()
                .at("schedule")
                .flatMap(node ->
                        Schedule.read(new ConfigValue("schedule", node, new Problems()), base, new Address.File(base)));
        Window slice = schedule.flatMap(known -> known.slice(firing)).orElse(null);
        Node filled = new SliceVariables(slice, schedule.map(Schedule::zone).orElse(ZoneOffset.UTC), file.problems())
                .expand(file.node());
        Optional<Job> job = new ConfigValue(file.key(), filled, file.problems())
                .section(keys -> Optional.of(read(keys, base, overrides, slice)));
        problems.throwIfAny();
        return job.orElseThrow();
    }

    private Path base(ConfigValue value) {
        return bases.apply(value.location());
    }

    /** Creates a job from one source and a list of measures, each given as the YAML of a {@code --check} flag. */
    public static Job ofChecks(SourceConfig.Given given, List<String> checks, Variables variables) {
        return ofChecks(given, checks, variables, Problems.Sql.EMBEDDED);
    }

    /** Creates a job from one source and {@code --check} flags, for an engine that accepts the given kind of SQL. */
    public static Job ofChecks(SourceConfig.Given given, List<String> checks, Variables variables, Problems.Sql sql) {
        JobReader reader = new JobReader(new Problems(sql), location -> Path.of(""), List.of());
        Job job = reader.read(given, checks, variables);
        reader.refuseTrends(job, "it goes in a rule file with a history");
        reader.problems.throwIfAny();
        return job;
    }

    private Job read(Section keys, Path base, Map<String, SourceConfig.Given> overrides, @Nullable Window slice) {
        Path file = Path.of(keys.location().file());
        String name = keys.get("name").flatMap(ConfigValue::name).orElse(stem(file));
        Labels labels = MeasureConfig.labels(keys);
        // RuleFile has already applied these. Asking for them lets a misspelling be told what was meant.
        Stream.of("include", "for-each")
                .forEach(key -> keys.get(key).ifPresent(value -> value.problem(key + " cannot be used here")));
        Optional<ConfigValue> listed = keys.require("sources");
        List<ConfigValue> entries = listed.map(ConfigValue::entries).orElse(List.of());
        listed.filter(value -> value.isMapping() && entries.isEmpty())
                .ifPresent(value -> value.problem("sources is empty; name at least one"));
        Set<String> names = entries.stream().map(ConfigValue::key).collect(Collectors.toCollection(LinkedHashSet::new));
        overrides.keySet().stream()
                .filter(given -> !names.contains(given))
                .forEach(given -> problems.add(
                        new Location("--source", 0),
                        file + " has no source " + Words.quoted(given) + Spelling.hint(given, names)));
        List<SourceConfig> sources = new ArrayList<>();
        for (ConfigValue entry : entries) {
            SourceConfig.read(entry, base(entry), overrides.get(entry.key())).ifPresent(source -> {
                if (source.address() instanceof Address.StandardStream
                        && sources.stream().anyMatch(other -> other.address() instanceof Address.StandardStream)) {
                    entry.problem("only one source can be standard input");
                }
                taken.add(Spelling.fold(Job.malformedName(source)));
                taken.add(Spelling.fold(source.name() + "." + BadRecord.LATE));
                sources.add(source);
            });
        }
        List<SinkConfig> sinks = keys.get("sinks").map(ConfigValue::items).orElse(List.of()).stream()
                .flatMap(entry -> Sinks.read(entry, base(entry)).stream())
                .toList();
        Address checkpoint = new Address.File(base.resolve(".dq").resolve(FileNames.of(name)));
        Optional<ConfigValue> stream = keys.get("stream");
        Map<String, SourceTraits> traits = new LinkedHashMap<>();
        names.forEach(known -> traits.put(known, SourceTraits.PLAIN));
        sources.forEach(source -> traits.put(source.name(), source.traits(stream.isPresent())));
        List<MeasureConfig> checks = checks(
                keys.require("measures").map(ConfigValue::someItems).orElse(List.of()),
                traits,
                UnaryOperator.identity(),
                labels);
        MonitoringConfig monitoring = readMonitoring(keys, base, checkpoint, slice);
        List<String> unheard = checks.stream()
                .filter(check -> !monitoring.alerts().isEmpty()
                        && monitoring.alerts().stream().noneMatch(alert -> alert.concerns(check.labels())))
                .map(MeasureConfig::name)
                .toList();
        Job job = new Job(
                name,
                sources,
                checks,
                stream.flatMap(value -> StreamConfig.read(value, base(value), checkpoint))
                        .orElse(null),
                sinks,
                monitoring.routed(checks.stream().map(MeasureConfig::labels).toList()),
                keys.flag("explain"),
                labels,
                Stream.concat(
                                notes.stream(),
                                Stream.of("no alert has the owner or a tag of " + Spelling.list(unheard)
                                                + ", so nobody is told of a failure there")
                                        .filter(note -> !unheard.isEmpty()))
                        .toList(),
                false,
                readMask(keys, base));
        if (keys.get("history").isEmpty()) {
            refuseTrends(job, "add history: history.db");
        }
        StreamConfig plan = job.stream();
        if (plan != null && problems.isEmpty()) {
            plan.check(job, stream.orElseThrow());
        }
        return job;
    }

    private static Mask readMask(Section keys, Path base) {
        List<String> columns = keys.get("mask").map(ConfigValue::texts).orElse(List.of());
        String key = keys.get("mask-key")
                .flatMap(value -> value.as(text -> {
                    if (text.length() < 16) {
                        throw new IllegalArgumentException(
                                "mask-key needs 16 characters or more; openssl rand -hex 16 makes one");
                    }
                    return text;
                }))
                .orElse(null);
        return new Mask(columns, new MaskKey(key, base.resolve(".dq/mask.key")));
    }

    private MonitoringConfig readMonitoring(Section keys, Path base, Address checkpoint, @Nullable Window slice) {
        if (keys.get("stream").isPresent()) {
            keys.refuse("does not go with stream, which runs all the time", "schedule");
        }
        Optional<Schedule> schedule =
                keys.get("schedule").flatMap(value -> Schedule.read(value, base(value), checkpoint));
        Optional<HistoryConfig> history = keys.get("history").flatMap(value -> HistoryConfig.read(value, base(value)));
        ZoneId zone = schedule.map(Schedule::zone).orElse(ZoneOffset.UTC);
        MonitoringConfig monitoring = new MonitoringConfig(
                schedule.orElse(null),
                slice,
                history.orElse(null),
                keys.get("alerts").map(ConfigValue::items).orElse(List.of()).stream()
                        .flatMap(entry -> AlertConfig.read(entry, base(entry), zone, keys.has("stream")).stream())
                        .toList(),
                history.map(HistoryConfig::badRecords).orElse(0));
        return monitoring.alerts().stream().anyMatch(AlertConfig::needsHistory)
                ? monitoring.orHistory(HistoryConfig.byDefault(base))
                : monitoring;
    }

    private void refuseTrends(Job job, String remedy) {
        job.thresholds()
                .flatMap(thresholds -> thresholds.trends().stream())
                .forEach(trend -> problems.add(
                        trend.location(),
                        Words.quoted(trend.metric() + " " + trend.words()) + " needs earlier results; " + remedy));
        job.checks().stream()
                .filter(MeasureConfig::needsHistory)
                .forEach(check -> problems.add(
                        check.location(), check.name() + " needs a baseline or earlier results; " + remedy));
    }

    private Job read(SourceConfig.Given given, List<String> checks, Variables variables) {
        String name = nameOf(given.address());
        ConfigValue noKeys = new ConfigValue(
                name, new Node.Mapping(List.of(), new Location(given.address().toString(), 0)), problems);
        List<ConfigValue> entries = checks.stream()
                .map(yaml -> new SliceVariables(null, ZoneOffset.UTC, problems)
                        .expand(ConfigValue.ofFlag("--check", yaml, variables, problems)
                                .node()))
                .flatMap(node -> new ConfigValue("it", node, problems).someItems().stream())
                .toList();
        Optional<SourceConfig> source = SourceConfig.read(noKeys, Path.of(""), given);
        return new Job(
                name,
                source.stream().toList(),
                checks(
                        entries,
                        Map.of(name, source.map(only -> only.traits(false)).orElse(SourceTraits.PLAIN)),
                        this::numbered,
                        Labels.NONE),
                null,
                List.of(),
                MonitoringConfig.NONE,
                false,
                Labels.NONE,
                notes,
                false,
                Mask.NONE);
    }

    /** Returns an unused name such as {@code schema-2}, so that checks on the command line need not be named. */
    private String numbered(String type) {
        String name = type;
        for (int number = 2; taken.contains(name); number++) {
            name = type + "-" + number;
        }
        return name;
    }

    private List<MeasureConfig> checks(
            List<ConfigValue> entries,
            Map<String, SourceTraits> sources,
            UnaryOperator<String> defaultName,
            Labels job) {
        List<MeasureConfig> checks = new ArrayList<>();
        for (Node node : entries.stream()
                .flatMap(entry -> RepeatedMeasures.expand(entry.node(), sources.keySet()))
                .toList()) {
            ConfigValue entry = new ConfigValue("a measure", node, problems);
            MeasureConfig.read(entry, sources, defaultName, job).ifPresent(check -> {
                if (!taken.add(Spelling.fold(check.name()))) {
                    entry.problem("the name " + Words.quoted(check.name())
                            + " is taken; give this measure a name of its own");
                }
                checks.add(check);
            });
        }
        return checks;
    }

    /** Returns the name of a one-off job, which is the last part of its source's address. */
    public static String nameOf(Address address) {
        if (address instanceof Address.Topic topic) {
            return topic.name();
        }
        if (address instanceof Address.StandardStream) {
            return "stdin";
        }
        if (address.isPath()) {
            return stem(Path.of(address.toString().replaceFirst("/?[^/]*[*?].*", ""))
                    .toAbsolutePath()
                    .normalize());
        }
        return address.toString().replaceFirst("/+$", "").replaceFirst(".*[/:]", "");
    }

    /** Returns a file's name without its extension, which is the default name of its job. */
    public static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*(\\.gz|\\.zst)?$", "");
    }
}
