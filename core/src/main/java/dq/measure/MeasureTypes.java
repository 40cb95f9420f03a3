package dq.measure;

import dq.Spelling;
import dq.Words;
import dq.config.ColumnRef;
import dq.config.Key;
import dq.measure.accuracy.Accuracy;
import dq.measure.accuracy.ConditionalAccuracy;
import dq.measure.accuracy.Reference;
import dq.measure.drift.Drift;
import dq.measure.profile.Profiling;
import dq.measure.row.Completeness;
import dq.measure.row.Duplication;
import dq.measure.row.ElementDuplication;
import dq.measure.row.Freshness;
import dq.measure.row.Schema;
import dq.measure.row.Sequence;
import dq.measure.row.Timeliness;
import dq.measure.row.Validity;
import dq.measure.row.Volume;
import dq.measure.sql.SqlMeasure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The types of measure. To add one, implement {@link Measure} and give it a line here. */
public final class MeasureTypes {
    /** A measure type: its name in a rule file, the function that reads its own keys, and the list of those keys. */
    record Type(String name, Function<MeasureKeys, Measure> reader, List<Key> keys) {}

    private static final List<Type> ALL = List.of(
            new Type("accuracy", MeasureTypes::accuracy, Accuracy.KEYS),
            new Type("completeness", Completeness::new, Completeness.KEYS),
            new Type("drift", Drift::new, Drift.KEYS),
            new Type("duplication", MeasureTypes::duplication, Duplication.KEYS),
            new Type("freshness", Freshness::new, Freshness.KEYS),
            new Type("profiling", Profiling::new, Profiling.KEYS),
            new Type("reference", Reference::new, Reference.KEYS),
            new Type("schema", Schema::new, Schema.KEYS),
            new Type("sequence", Sequence::new, Sequence.KEYS),
            new Type("sql", SqlMeasure::new, SqlMeasure.KEYS),
            new Type("timeliness", Timeliness::new, Timeliness.KEYS),
            new Type("validity", Validity::new, Validity.KEYS),
            new Type("volume", keys -> new Volume(), List.of()));

    private MeasureTypes() {}

    private static Measure accuracy(MeasureKeys keys) {
        return keys.section().get("condition").isPresent() ? new ConditionalAccuracy(keys) : new Accuracy(keys);
    }

    private static Measure duplication(MeasureKeys keys) {
        return keys.section().columns("columns").stream().anyMatch(ColumnRef::everyElement)
                ? new ElementDuplication(keys)
                : new Duplication(keys);
    }

    /** Returns the named type, or throws {@link IllegalArgumentException} with a message for the user. */
    static Type named(String name) {
        return ALL.stream()
                .filter(type -> type.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown measure type " + Words.quoted(name)
                        + Spelling.hint(name, ALL.stream().map(Type::name).toList())));
    }

    /** Returns all the keys of each type. */
    public static Key.ByType shape() {
        Map<String, List<Key>> keys = new LinkedHashMap<>();
        ALL.forEach(type -> keys.put(
                type.name(),
                Stream.concat(type.keys().stream(), MeasureConfig.KEYS.stream()).toList()));
        return new Key.ByType(keys);
    }
}
