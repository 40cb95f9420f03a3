package dq.measure;

import static java.util.Objects.requireNonNull;

import dq.RunException;
import dq.Spelling;
import dq.UsageException;
import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Location;
import dq.config.Section;
import dq.config.Thresholds;
import dq.engine.ChangeColumns;
import dq.engine.Projection;
import dq.engine.SourceTraits;
import dq.measure.accuracy.PairedRows;
import dq.result.Labels;
import dq.sql.Condition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry of {@code measures}: a measure on a source, with its name, groups and thresholds. */
public final class MeasureConfig {
    /** The keys that label a job or a measure. */
    public static final List<Key> LABEL_KEYS = List.of(
            Key.text("description", "What it checks, and why."),
            Key.text("owner", "Who looks after it. A measure's default is the job's owner."),
            Key.texts("tags", "Words to select it by. A measure also has the job's tags."));

    /** The keys that every type of measure takes. */
    public static final List<Key> KEYS = Key.join(
            Stream.concat(Thresholds.KEYS.stream(), LABEL_KEYS.stream()).toList(),
            Key.text("name", "Its name, which is unique in the job. Default: the type."),
            Key.texts(
                    "source",
                    "The source to measure, or several, or \"*\" for all. It may be left out when there is only one."),
            Key.text("where", "Spark SQL that the rows to measure meet."),
            Key.texts("by", "The columns to group by. The thresholds apply to each group."),
            Key.flag("allow-empty", "Whether to lift the default threshold total < 1."));

    final String type;
    final String source;
    final Measure measure;
    final Optional<Condition> where;
    final List<ColumnRef> by;
    final Thresholds thresholds;
    final boolean allowEmpty;
    final Labels labels;
    private final ConfigValue entry;
    private final boolean usesPrimaryKey;

    /** Why the primary key that the rule asks for is unknown. */
    private @Nullable RuntimeException keyFailure;

    private final Map<String, SourceTraits> traits;
    private final String name;
    private final Location location;

    private MeasureConfig(ConfigValue entry, MeasureTypes.Type type, MeasureKeys keys, Labels job) {
        this.entry = entry;
        Section section = keys.section();
        this.type = type.name();
        name = keys.name();
        traits = keys.traits();
        location = section.location();
        Optional<String> named =
                section.get("source").map(value -> keys.sourceIn(value).orElse(""));
        measure = type.reader().apply(keys);
        source = named.or(() -> measure.impliedSource(keys.sources())).orElseGet(() -> onlySource(keys));
        where = keys.condition("where");
        by = keys.singleColumns("by");
        thresholds = Thresholds.read(section, measure.metricNames());
        allowEmpty = section.flag("allow-empty");
        labels = labels(section).within(job);
        usesPrimaryKey = type.keys().contains(MeasureKeys.PRIMARY_KEY) && section.flag(MeasureKeys.PRIMARY_KEY.name());
    }

    /** Reads the {@link #LABEL_KEYS} of a job or a measure. */
    public static Labels labels(Section keys) {
        return new Labels(
                keys.get("description").flatMap(ConfigValue::text).orElse("").strip(),
                keys.get("owner").flatMap(ConfigValue::text).orElse("").strip(),
                keys.get("tags").map(ConfigValue::items).orElse(List.of()).stream()
                        .flatMap(tag -> tag.text().stream())
                        .distinct()
                        .toList());
    }

    /**
     * Reads one entry of {@code measures}, and reports its mistakes as problems.
     *
     * @param sources the job's sources, by name
     * @param defaultName turns the type into a name, for a measure that has no name
     */
    public static Optional<MeasureConfig> read(
            ConfigValue entry, Map<String, SourceTraits> sources, UnaryOperator<String> defaultName, Labels job) {
        return read(entry, sources, defaultName, job, List.of("(primary key)"));
    }

    private static Optional<MeasureConfig> read(
            ConfigValue entry,
            Map<String, SourceTraits> sources,
            UnaryOperator<String> defaultName,
            Labels job,
            List<String> primaryKey) {
        return entry.section(section -> {
            Optional<ConfigValue> given = section.require("type");
            Optional<MeasureTypes.Type> type = given.flatMap(value -> value.as(MeasureTypes::named));
            if (type.isEmpty()) {
                section.ignoreRemainingKeys();
            }
            return type.map(known -> new MeasureConfig(
                    entry,
                    known,
                    new MeasureKeys(
                            section,
                            sources,
                            section.get("name")
                                    .flatMap(ConfigValue::name)
                                    .orElseGet(() -> defaultName.apply(known.name())),
                            primaryKey),
                    job));
        });
    }

    /** Returns whether the rule has {@code primary-key: true}, so that it cannot run before {@link #withKey}. */
    public boolean usesPrimaryKey() {
        return usesPrimaryKey;
    }

    /** Returns this measure with the primary key that the supplier looks up. If that fails, the measure is an error. */
    public MeasureConfig withKey(Supplier<List<String>> primaryKey) {
        try {
            return read(entry, traits, type -> name, labels, primaryKey.get()).orElseThrow();
        } catch (RunException | UsageException e) {
            MeasureConfig failed = read(entry, traits, type -> name, labels).orElseThrow();
            failed.keyFailure = e;
            return failed;
        }
    }

    void requireKey() {
        if (keyFailure != null) {
            throw keyFailure;
        }
    }

    public String type() {
        return type;
    }

    public Measure.RowScope rowScope() {
        if (measure.rowScope() != Measure.RowScope.RECORD) {
            return measure.rowScope();
        }
        // A subquery or a foreign key may look at the other records of the measure's own source.
        Set<String> lookedUp = new HashSet<>();
        Function<String, Projection> others = other -> {
            lookedUp.add(other);
            return new Projection();
        };
        measure.select(new Projection(), others);
        where.ifPresent(condition -> condition.select(new Projection(), others));
        return Measure.RowScope.wholeIf(lookedUp.contains(source)
                || where.filter(condition -> condition.references.readsThis()).isPresent());
    }

    public Labels labels() {
        return labels;
    }

    /** Returns the names of all the sources that the measure reads. */
    public Set<String> sources() {
        return ownProjections().keySet();
    }

    private static String onlySource(MeasureKeys keys) {
        if (keys.sources().size() > 1) {
            keys.section()
                    .problem("\"source\" is missing; say which of " + Spelling.list(keys.sources()) + " to measure");
        }
        return keys.sources().stream().findFirst().orElse("");
    }

    public String name() {
        return name;
    }

    /** Adds what this measure needs to the projection of each source that it reads. */
    public void select(Function<String, Projection> projections) {
        selectColumns(projections);
        withDeletes().forEach(name -> projections.apply(name).add(Projection.Extra.DELETES));
    }

    /** Returns what this measure alone needs from each source that it reads. */
    private Map<String, Projection> ownProjections() {
        Map<String, Projection> own = new HashMap<>();
        selectColumns(name -> own.computeIfAbsent(name, first -> new Projection()));
        return own;
    }

    /** Returns the sources whose deletes this measure sees as rows. */
    Set<String> withDeletes() {
        return ownProjections().entrySet().stream()
                .filter(read -> {
                    SourceTraits known = requireNonNull(traits.get(read.getKey()));
                    boolean aboutChanges = known.namesOperation() || ChangeColumns.namesOperation(read.getValue());
                    return read.getValue().has(Projection.Extra.DELETES)
                            || (aboutChanges && known.isChangeLog() && measure.countsDeletes());
                })
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Returns whether the measure does not read the source, or has {@code allow-empty}. */
    public boolean acceptsEmpty(String name) {
        return allowEmpty || !ownProjections().containsKey(name);
    }

    public Optional<Comparison> comparison() {
        return measure.comparison();
    }

    public Optional<String> streamProblem(boolean overlapping) {
        return measure.streamProblem(overlapping);
    }

    private void selectColumns(Function<String, Projection> projections) {
        projections.apply(source).add(by);
        where.ifPresent(condition -> condition.select(projections.apply(source), projections));
        measure.select(projections.apply(source), projections);
    }

    public Thresholds thresholds() {
        return thresholds;
    }

    public String source() {
        return source;
    }

    public Location location() {
        return location;
    }

    /** Returns a warning if the measure compares its source with itself, since such a comparison cannot fail. */
    public Optional<String> warning() {
        return comparison()
                .filter(other ->
                        other.target().equals(source) && other.renames().isEmpty())
                .map(target -> location.says(name + " compares " + source + " with itself, so every row is found"));
    }

    public boolean needsHistory() {
        return measure.needsHistory();
    }

    /** Returns whether the measure needs the original Kafka timestamps. */
    public boolean needsArrivalTimes() {
        return measure.needsArrivalTimes();
    }

    /** Returns the key under which a stream records the target rows that this measure has paired, if it pairs any. */
    public Optional<PairedRows.Owner> pairingOwner() {
        return measure.pairingOwner();
    }
}
