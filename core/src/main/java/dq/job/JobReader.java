package dq.job;

import dq.Address;
import dq.Spelling;
import dq.Words;
import dq.alert.AlertPlan;
import dq.history.HistoryPlan;
import dq.measure.Check;
import dq.result.BadRecord;
import dq.result.Window;
import dq.rule.Location;
import dq.rule.Node;
import dq.rule.Problems;
import dq.rule.Section;
import dq.rule.Value;
import dq.rule.Variables;
import dq.schedule.Schedule;
import dq.schedule.SliceVariables;
import dq.sink.FileNames;
import dq.sink.SinkPlan;
import dq.sink.Sinks;
import dq.source.Source;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads jobs. Every method throws one {@link UsageException} that lists all the mistakes that it found. */
public final class JobReader {
    private final Problems problems;

    /** Measure names in lower case, since they become file names. */
    private final Set<String> taken = new HashSet<>();

    private JobReader(Problems problems) {
        this.problems = problems;
    }

    /**
     * Reads a rule file.
     *
     * @param overrides addresses that replace those of the sources with these names
     */
    public static Job ofFile(Path file, Variables variables, Map<String, Source.Given> overrides) {
        return of(Value.ofFile(file, variables, new Problems()), folderOf(file), overrides);
    }

    /** The folder in which a rule file's relative paths start. */
    public static Path folderOf(Path file) {
        return Objects.requireNonNullElse(file.getParent(), Path.of(""));
    }

    /** Reads a rule file only to find its results, so that the variables of its sources, sinks and alerts need no value. */
    public static Job forHistory(Path file, Variables variables) {
        Value rules = Value.ofFile(file, variables, new Problems());
        Stream.of("sources", "measures", "stream", "sinks", "alerts")
                .flatMap(key -> rules.node().at(key).stream())
                .forEach(rules.problems()::overlook);
        return of(rules, folderOf(file), Map.of());
    }

    /** Reads a rule file that has been parsed, or that was translated from another format. */
    public static Job of(Value file, Path base, Map<String, Source.Given> overrides) {
        return of(file, base, overrides, Instant.now());
    }

    /** Likewise, for the slice of a firing at that time. */
    public static Job of(Value file, Path base, Map<String, Source.Given> overrides, Instant firing) {
        JobReader reader = new JobReader(file.problems());
        // The schedule settles the slice, and may use it too. So it is read twice, and its mistakes count the second
        // time.
        Optional<Schedule> schedule = file.node()
                .at("schedule")
                .flatMap(node ->
                        Schedule.read(new Value("schedule", node, new Problems()), base, new Address.File(base)));
        Window slice = schedule.flatMap(known -> known.slice(firing)).orElse(null);
        Node filled = new SliceVariables(slice, schedule.map(Schedule::zone).orElse(ZoneOffset.UTC), file.problems())
                .expand(file.node());
        Optional<Job> job = new Value(file.key(), filled, file.problems())
                .section(keys -> Optional.of(reader.read(keys, base, overrides, slice)));
        reader.problems.throwIfAny();
        return job.orElseThrow();
    }

    /** Makes a job of one source, and of measures that are each the YAML of a {@code --check}. */
    public static Job ofChecks(Source.Given given, List<String> checks, Variables variables) {
        return ofChecks(given, checks, variables, Problems.Sql.EMBEDDED);
    }

    /** Likewise, for an engine with that SQL. */
    public static Job ofChecks(Source.Given given, List<String> checks, Variables variables, Problems.Sql sql) {
        JobReader reader = new JobReader(new Problems(sql));
        Job job = reader.read(given, checks, variables);
        reader.refuseTrends(job, "it goes in a rule file with a history");
        reader.problems.throwIfAny();
        return job;
    }

    private Job read(Section keys, Path base, Map<String, Source.Given> overrides, @Nullable Window slice) {
        Path file = Path.of(keys.location().file());
        String name = keys.get("name").flatMap(Value::name).orElse(stem(file));
        Optional<Value> listed = keys.require("sources");
        List<Value> entries = listed.map(Value::entries).orElse(List.of());
        listed.filter(value -> value.isMapping() && entries.isEmpty())
                .ifPresent(value -> value.problem("sources is empty; name at least one"));
        Set<String> names = entries.stream().map(Value::key).collect(Collectors.toCollection(LinkedHashSet::new));
        overrides.keySet().stream()
                .filter(given -> !names.contains(given))
                .forEach(given -> problems.add(
                        new Location("--source", 0),
                        file + " has no source " + Words.quoted(given) + Spelling.hint(given, names)));
        List<Source> sources = new ArrayList<>();
        for (Value entry : entries) {
            Source.read(entry, base, overrides.get(entry.key())).ifPresent(source -> {
                if (source.address() instanceof Address.Standard
                        && sources.stream().anyMatch(other -> other.address() instanceof Address.Standard)) {
                    entry.problem("only one source can be standard input");
                }
                taken.add(Spelling.fold(Job.malformedName(source)));
                taken.add(Spelling.fold(source.name() + "." + BadRecord.LATE));
                sources.add(source);
            });
        }
        List<SinkPlan> sinks = keys.get("sinks").map(Value::items).orElse(List.of()).stream()
                .flatMap(entry -> Sinks.read(entry, base).stream())
                .toList();
        Address checkpoint = new Address.File(base.resolve(".dq").resolve(FileNames.of(name)));
        Optional<Value> stream = keys.get("stream");
        Job job = new Job(
                name,
                sources,
                checks(
                        keys.require("measures").map(Value::someItems).orElse(List.of()),
                        names,
                        UnaryOperator.identity()),
                stream.flatMap(value -> StreamPlan.read(value, base, checkpoint))
                        .orElse(null),
                sinks,
                watch(keys, base, checkpoint, slice));
        if (keys.get("history").isEmpty()) {
            refuseTrends(job, "add history: history.db");
        }
        StreamPlan plan = job.stream();
        if (plan != null && problems.isEmpty()) {
            plan.check(job, stream.orElseThrow());
        }
        return job;
    }

    private static Watch watch(Section keys, Path base, Address checkpoint, @Nullable Window slice) {
        if (keys.get("stream").isPresent()) {
            keys.refuse("does not go with stream, which runs all the time", "schedule");
        }
        Optional<Schedule> schedule = keys.get("schedule").flatMap(value -> Schedule.read(value, base, checkpoint));
        Optional<HistoryPlan> history = keys.get("history").flatMap(value -> HistoryPlan.read(value, base));
        ZoneId zone = schedule.map(Schedule::zone).orElse(ZoneOffset.UTC);
        return new Watch(
                schedule.orElse(null),
                slice,
                history.orElse(null),
                keys.get("alerts").map(Value::items).orElse(List.of()).stream()
                        .flatMap(entry -> AlertPlan.read(entry, base, zone).stream())
                        .toList(),
                history.map(HistoryPlan::badRecords).orElse(0));
    }

    private void refuseTrends(Job job, String remedy) {
        job.thresholds()
                .flatMap(thresholds -> thresholds.trends().stream())
                .forEach(trend -> problems.add(
                        trend.location(),
                        Words.quoted(trend.metric() + " " + trend.words()) + " needs earlier results; " + remedy));
    }

    private Job read(Source.Given given, List<String> checks, Variables variables) {
        String name = nameOf(given.address());
        Value noKeys = new Value(
                name, new Node.Mapping(List.of(), new Location(given.address().toString(), 0)), problems);
        List<Value> entries = checks.stream()
                .map(yaml -> new SliceVariables(null, ZoneOffset.UTC, problems)
                        .expand(Value.ofFlag("--check", yaml, variables, problems)
                                .node()))
                .flatMap(node -> new Value("it", node, problems).someItems().stream())
                .toList();
        return new Job(
                name,
                Source.read(noKeys, Path.of(""), given).stream().toList(),
                checks(entries, Set.of(name), this::numbered),
                null,
                List.of(),
                Watch.NONE);
    }

    /** On a command line nobody wants to name each check. */
    private String numbered(String type) {
        String name = type;
        for (int number = 2; taken.contains(name); number++) {
            name = type + "-" + number;
        }
        return name;
    }

    private List<Check> checks(List<Value> entries, Set<String> sources, UnaryOperator<String> defaultName) {
        List<Check> checks = new ArrayList<>();
        for (Value entry : entries) {
            Check.read(new Value("a measure", entry.node(), problems), sources, defaultName)
                    .ifPresent(check -> {
                        if (!taken.add(Spelling.fold(check.name()))) {
                            entry.problem("the name " + Words.quoted(check.name())
                                    + " is taken; give this measure a name of its own");
                        }
                        checks.add(check);
                    });
        }
        return checks;
    }

    /** A one-off job is called after the last part of its address. */
    public static String nameOf(Address address) {
        if (address instanceof Address.Topic topic) {
            return topic.name();
        }
        if (address instanceof Address.Standard) {
            return "stdin";
        }
        if (address.isPath()) {
            return stem(Path.of(address.toString().replaceFirst("/?[^/]*[*?].*", ""))
                    .toAbsolutePath()
                    .normalize());
        }
        return address.toString().replaceFirst("/+$", "").replaceFirst(".*[/:]", "");
    }

    private static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*(\\.gz|\\.zst)?$", "");
    }
}
