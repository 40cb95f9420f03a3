package dq.sql;

import dq.config.ConfigValue;
import dq.config.Section;
import dq.engine.Projection;
import dq.engine.Table;
import dq.result.mask.Mask;
import dq.sql.function.Functions;
import dq.sql.parse.Expr;
import dq.sql.parse.Select;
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

    /** Returns whether what the SQL does with a row is known to depend neither on other rows nor on the clock. */
    public boolean rowByRow() {
        return (where == null || rowByRow(where.treeIfParsed()))
                && steps.stream().allMatch(step -> rowByRow(step.treeIfParsed()));
    }

    private static boolean rowByRow(@Nullable Select query) {
        return query instanceof Select.Named
                || (query instanceof Select.Block block
                        && !block.distinct()
                        && block.groups().isEmpty()
                        && !block.tail().cuts()
                        && block.from().size() == 1
                        && block.from().get(0) instanceof Select.Joined from
                        && rowByRow(from.query())
                        && (block.where() == null || rowByRow(block.where()))
                        && block.items().stream().allMatch(item -> rowByRow(item.value())));
    }

    private static boolean rowByRow(@Nullable Expr expression) {
        return expression != null
                && !expression.has(part -> part instanceof Expr.Aggregate
                        || part instanceof Expr.Subquery
                        || (part instanceof Expr.Call call
                                && Functions.readsClock(
                                        call.name(), call.children().size())));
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
