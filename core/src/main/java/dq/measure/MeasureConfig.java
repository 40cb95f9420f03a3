package dq.measure;

import static java.util.Objects.requireNonNull;

import dq.Spelling;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Location;
import dq.config.Section;
import dq.config.Thresholds;
import dq.engine.Projection;
import dq.measure.accuracy.Accuracy;
import dq.measure.accuracy.ConditionalAccuracy;
import dq.measure.accuracy.PairedRows;
import dq.measure.accuracy.Reference;
import dq.measure.profile.Profiling;
import dq.measure.row.Completeness;
import dq.measure.row.Duplication;
import dq.measure.row.Freshness;
import dq.measure.row.Schema;
import dq.measure.row.Timeliness;
import dq.measure.sql.SqlMeasure;
import dq.sql.Condition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** An entry of {@code measures}: a measure on a source, with its name, groups and thresholds. */
public final class MeasureConfig {
    private static final Map<String, Function<MeasureKeys, Measure>> TYPES = new TreeMap<>(Map.of(
            "accuracy",
            MeasureConfig::accuracy,
            "completeness",
            Completeness::new,
            "duplication",
            Duplication::new,
            "freshness",
            Freshness::new,
            "profiling",
            Profiling::new,
            "reference",
            Reference::new,
            "schema",
            Schema::new,
            "sql",
            SqlMeasure::new,
            "timeliness",
            Timeliness::new));

    final String type;
    final String source;
    final Measure measure;
    final Optional<Condition> where;
    final List<ColumnRef> by;
    final Thresholds thresholds;
    final boolean allowEmpty;
    private final String name;
    private final Location location;

    private MeasureConfig(String type, MeasureKeys keys) {
        Section section = keys.section();
        this.type = type;
        name = keys.name();
        location = section.location();
        Optional<String> named =
                section.get("source").map(value -> keys.sourceIn(value).orElse(""));
        measure = requireNonNull(TYPES.get(type)).apply(keys);
        source = named.or(() -> measure.impliedSource(keys.sources())).orElseGet(() -> onlySource(keys));
        where = keys.condition("where");
        by = keys.singleColumns("by");
        thresholds = Thresholds.read(section, measure.metricNames());
        allowEmpty = section.flag("allow-empty");
    }

    private static Measure accuracy(MeasureKeys keys) {
        return keys.section().get("condition").isPresent() ? new ConditionalAccuracy(keys) : new Accuracy(keys);
    }

    /**
     * Reads a measure, recording its mistakes.
     *
     * @param sources the job's source names
     * @param defaultName names a measure after its type
     */
    public static Optional<MeasureConfig> read(
            ConfigValue entry, Set<String> sources, UnaryOperator<String> defaultName) {
        return entry.section(section -> {
            Optional<ConfigValue> given = section.require("type");
            Optional<String> type = given.flatMap(value -> value.as(MeasureConfig::knownType));
            if (type.isEmpty()) {
                section.excuseRest();
            }
            return type.map(known -> new MeasureConfig(
                    known,
                    new MeasureKeys(
                            section,
                            sources,
                            section.get("name").flatMap(ConfigValue::name).orElseGet(() -> defaultName.apply(known)))));
        });
    }

    private static String knownType(String type) {
        if (!TYPES.containsKey(type)) {
            throw new IllegalArgumentException(
                    "unknown measure type " + Words.quoted(type) + Spelling.hint(type, TYPES.keySet()));
        }
        return type;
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

    /** Adds what it needs to the selection of each source that it reads. */
    public void select(Function<String, Projection> projections) {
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

    /** Says so if the measure sets its source against itself, which cannot fail. */
    public Optional<String> warning() {
        return measure.mirror()
                .filter(source::equals)
                .map(target -> location.says(name + " compares " + source + " with itself, so every row is found"));
    }

    /** Whether it needs the Kafka timestamps themselves. */
    public boolean needsArrivalTimes() {
        return measure.needsArrivalTimes();
    }

    /** Under what it claims target rows in a stream, if it does. */
    public Optional<PairedRows.Owner> claimant() {
        return measure.claimant();
    }
}
