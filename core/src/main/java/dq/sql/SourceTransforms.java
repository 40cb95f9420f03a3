package dq.sql;

import dq.config.ConfigValue;
import dq.config.Section;
import dq.engine.Projection;
import dq.engine.Table;
import dq.result.mask.Mask;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's {@code where} filter and {@code prepare} queries. They can read only that source. */
public final class SourceTransforms {
    private final @Nullable Condition where;
    private final List<Query> steps;

    /** Reads a source's {@code where} and {@code prepare} keys, and records any mistakes as problems. */
    public SourceTransforms(String source, Section keys) {
        Set<String> own = Set.of(source);
        where = keys.get("where").flatMap(value -> Condition.read(value, own)).orElse(null);
        steps = keys.get("prepare").map(ConfigValue::someItems).orElse(List.of()).stream()
                .flatMap(step -> Query.read(step, own).stream())
                .toList();
    }

    public Optional<Condition> where() {
        return Optional.ofNullable(where);
    }

    /** Returns the mask with the columns added that {@code prepare} derives from masked ones. */
    public Mask widen(Mask mask) {
        Mask prepared = mask;
        for (Query step : steps) {
            prepared = DerivedColumns.maskOf(step, prepared);
        }
        Mask last = prepared;
        return steps.isEmpty() ? mask : mask.of(path -> mask.covers(path) || last.covers(path));
    }

    public boolean prepares() {
        return !steps.isEmpty();
    }

    /** Adds the columns that the filter and the queries need to the projection. */
    public void select(Projection projection) {
        where().ifPresent(condition -> condition.select(projection, source -> projection));
        steps.forEach(step -> step.select(projection, source -> projection));
    }

    Table apply(Table loaded, Projection projection, Translator translator) {
        Table kept = where == null ? loaded : translator.filter(loaded, where, source -> loaded);
        return steps.isEmpty() ? kept : translator.prepare(kept, steps, projection);
    }
}
